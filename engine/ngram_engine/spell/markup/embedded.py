"""Syntax that site generators and maths renderers add to any text, unknown to its parser."""

import re

_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"

# Each pattern comes with a part of it, which is quicker to look for.
EMBEDDED = [
    (needed, re.compile(pattern))
    for needed, pattern in [
        ("{%", r"(?s)\{%-? *(highlight|raw|code\w*|math|katex)\b.{0,20000}?\{%-? *end\1 *-?%\}"),
        ("{{", r"(?s)\{\{[<%] *(highlight|code\w*|math|katex|mermaid)\b.{0,20000}?/ *\1 *[>%]\}\}"),
        ("{{", r"(?s)\{\{.{1,1000}?\}\}"),
        ("{%", r"(?s)\{%.{1,1000}?%\}"),
        ("<%", r"(?s)<%.{1,1000}?%>"),
        ("[[", r"\[\[[^\[\]\n]{1,200}\]\]"),  # a wiki link
        ("$$", r"\$\$[^$]{1,2000}\$\$"),
        ("$", r"\$(?<![\w\\$]\$)(?!\s)[^$\n]{1,200}(?<=[^\s(])\$(?!\w)"),
        ("$ ", r"\$(?<![\w\\$]\$) (?=[^$\n]*[-+*/=<>^_\\])[^$\n]{1,200} \$(?! ?\d)"),
        ("\\(", rf"\\\({_IN_PARAGRAPH}{{1,1000}}?\\\)"),
        ("\\[", rf"\\\[(?=\s|[^\]]{{0,200}}[-+*=<>^_]){_IN_PARAGRAPH}{{1,2000}}?\\\]"),
        ("\\begin", r"(?s)\\begin(\{\w+\*?\}).{0,5000}?\\end\1"),
    ]
]

# For text in which no parser has found the code spans. ``This'' is a quotation.
BACKTICKS = (
    "`",
    re.compile(
        rf"`(?<!``)(`*+)(?=\S)(?:(?!''){_IN_PARAGRAPH}){{1,500}}?(?<=[^\s`])`\1(?!`)"
        r"|`(?<!``)(?:[^`'\n]{1,200}`|` [^'\n]{1,200}? ``)(?!`)"  # padded
    ),
)

FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+) *\n(?:#.*\n| *\n)*+[\"']?\w[\w .-]*[\"']? *[:=].*\n(?:.*\n)*?"
    r"(?:\1|\.\.\.) *(?:\n|$)"
)
