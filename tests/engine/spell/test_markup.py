"""What is prose in each format. In the cases, ` / ` separates lines and `@@` is a typo."""

import gzip
import json
import re
from html.parser import HTMLParser

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pylatexenc.latexwalker import LatexCharsNode, LatexMathNode, LatexWalker

from ngram_engine.runtime.errors import NgramError
from ngram_engine.spell import corrections

NOT_PROSE = {
    "md": [
        "- Run this: /  /       make @@ all",
        "Text. /  /     - make @@ all",
        "```` /     ``` / make @@ all /     ``` / ````",
        "> ~~~ / > make @@ all / > ~~~",
        "See `make @@ all ` and ``a ` @@ b`` and `a / @@ b`.",
        "<pre> / <b>make</b> @@ all /  / make @@ all / </pre>",
        "Use <code>make *@@* all</code> or <kbd>@@</kbd> now.",
        '<div title="we @@ it"><!-- we @@ it --></div>',
        "[p]: @@ /  / [q]: <a @@ b> 'we @@ it'",
        "See [the @@ page] and [it][the @@ page]. /  / [the @@ page]: /a",
        "See [it](@@) and ![it](<a @@ b>) and [it](a @@ b) and [it][the @@ label].",
        "So $2 * @@$ and $ a + @@ $ and \\( a + @@ \\) and \\[ a + @@ \\].",
        "$$ / a / - @@ / $$",
        "A note[^@@]. /  / [^@@]: Here.",
        "# Title {#@@}",
        "{% highlight sh %} / make @@ all / {% endhighlight %}",
        "!!! @@ /  /     Text. /  /         make @@ all",
        ":::{code-block} sh / make @@ all / :::",
        "import { a, @@ } from './b'",
        "It is `print`@@ here.",
        "<details> / ``` / make @@ all / ``` / </details>",
    ],
    "html": [
        "<pre>make <b>@@</b> all</pre>",
        "<script>if (a < b) { we @@ it }</script><style>a @@ b {}</style>",
        '<p class="we @@ it">A <code>make @@ all</code>, <var>@@</var>.</p>',
        '<p translate="no">We @@ it.</p><!-- We @@ it. -->',
        "<?php $a->b(); make @@ all ?>",
        "<textarea>make @@ all</textarea><math><mi>@@</mi></math>",
    ],
    "rst": [
        ".. autofunction:: @@",
        ".. automodule:: a /    :members: @@",
        ".. math:: a = @@",
        ".. _how we @@ data:",
        "Run:: /  /     make @@ all /  /     make @@ all",
        "Run: / :: /  /      a @@ b /     make @@ all",
        "- Run:: /  /     make @@ all",
        ".. code-block:: sh /    :caption: a /  /       a @@ b /    make @@ all",
        ".. note:: Run this:: /  /       make @@ all",
        ".. note:: /  /    .. code:: sh /  /       make @@ all",
        "See ``make @@ all``, :func:`@@`, `a @@ b`, :math:`a @@ b` and ``a / @@ b``.",
        ">>> make @@ all / a @@ b",
        ".. we @@ it /    and @@ it",
        ".. |a @@ b| image:: @@",
        "Run:: /  / > make @@ all / > make @@ all",
        "+-------------------+ / | ``a @@ b``   | / +-------------------+",
        "--send @@  Sends it.",
    ],
    "tex": [
        r"\[ a + @@ \] and $ a + @@ $ and \( a @@ b \) and $$ a @@ b $$",
        r"\citep[p.~3]{smith, @@} \ref{a @@ b} \label {a @@ b} \includegraphics[a]{@@}",
        r"\lstinline|@@| \verb+a @@ b+ \mintinline{c}{a @@ b} \texttt{a @@ b} {\tt a @@ b}",
        r"\begin{align*} a &+ @@ \\ b \end{align*}",
        r"\begin{lstlisting}[a] / $ make @@ { all / \end{lstlisting}",
        r"\href{a @@ b}{here} \url{a%b @@} \mine{@@} \input @@",
        r"\newcommand{\a}[1]{we @@ it all now} \def\b#1{we @@ it all now}",
        r"$a \text{if $b$} @@ c$ % we @@ it",
        r"\begin{figure}[@@] \end{figure}",
    ],
    "org": ["#+BEGIN_SRC sh / make @@ all / #+END_SRC", ": make @@ all", "#+NAME: a @@ b"],
    "adoc": ["[source] / ---- / make @@ all / ----", ".... / make @@ all / ....", ":a: b @@ c"],
    "txt": ["``` /     ``` / make @@ all / ```", "See `make @@ all ` now.", "[p]: @@"],
}
PROSE = {
    "md": [
        "!!! note /  /     We will @@ it.",
        '??? tip "A title" /     We will @@ it.',
        "A note[^1]. /  / [^1]: First. /  /     We will @@ it.",
        "- One /     - Two /         - Three /             - We will @@ it.",
        "| One | Two | / |---|---| / | Three | We will @@ it. |",
        "<div> / <p>We will @@ it.</p> / </div>",
        "*We will @@ it* and so [we @@ it](a).",
        "# We will @@ it",
        "```{note} / We will @@ it. / ```",
        "“Café” — we will @@ it for $5 or $6.",
    ],
    "html": ["<ul><li>We will <b>@@</b> it.<li>Caf&eacute;</ul>", "<h2>We will @@ it</h2>"],
    "rst": [
        ".. note:: We will @@ it.",
        ".. warning:: /    :class: a /  /    We will @@ it.",
        ".. function:: f(a) /  /    We will @@ it. /  /    :param a: What we @@ here.",
        "term /     We will @@ it.",
        "“Café” — *we will @@ it* [1]_. /  / .. [1] We will @@ it.",
        "We will @@ it:: /  /     code",
        "=== =================== / a   We will @@ it. / === ===================",
    ],
    "tex": [
        r"\section{We will @@ it} \emph{We will @@ it} for 5\% or \$6.",
        r"\begin{itemize} \item We will @@ it.\footnote{We will @@ it.} \end{itemize}",
        r"\begin{quote} / {\em We will @@ it.} \end{quote}",
        r"\href{a}{We will @@ it} at the caf\'e, na\"{i}vely.",
    ],
    "txt": ["    We will @@ it, in an indented / paragraph."],
    "py": [
        'def f(): /     """Send. /  /     We will / @@ it. /     """',
        "a = 1  # We will @@ it.",
    ],
    "c": ["/* /  * We will @@ it. /  */", "int a; // We will @@ it."],
    "rs": ["/// We will @@ it. / fn a() {}"],
    "yaml": ["# We will @@ it. / a: b"],
}
ONLY_REPORTED = {
    "md": [
        "## We @@ data /  / See [it](#we-@@-data).",
        "<Widget>We will @@ it.</Widget>",
        "You will **r**ecieve it.",
        "Changed @@ to receive.",
    ],
    "html": ["<my-widget>We will @@ it.</my-widget>", "<code>We will @@ it."],
    "rst": [
        "We @@ data / ================ /  / See `We @@ data`_.",
        ".. mine:: /  /    We will @@ it.",
        ":type a: @@",
    ],
    "tex": [
        r"\mine{We will @@ it now}",
        r"\begin{mine} We will @@ it. \end{mine}",
        r"See |make @@ all|.",
        r"\def\be{\begin{equation}} \be a @@ b \ee",
    ],
    "org": ["We will @@ it."],
    "adoc": ["We will @@ it."],
    "txt": ["Run this: /  /     make @@ all", "Run: /     make @@ all", "~~~ / make @@ all / ~~~"],
    "py": [
        "def @@(): /     pass  # We call @@ here.",
        "# import @@",
        "# type: @@",
        "# -*- coding: @@ -*-",
    ],
    "go": ["//go:generate make @@ all"],
}
SOURCE = {
    "py": [
        "def @@(a): /     return 'we @@ it'",
        'a = ( /     """We will @@ it.""" / )',
        'a = """ / # We will @@ it. / """',
        'def f(): /     """Send. /  /     >>> a @@ b /     a @@ b /     """',
        "#!/bin/env @@",
        'def f(): /     """Run:: /  /         make @@ all /     """',
    ],
    "c": ["#include <@@.h>", "#if 0 / // a / we @@ it / #endif"],
    "js": ["const a = `we @@ it`; /* @param @@ a thing */"],
    "rs": ["/// ``` / /// let a @@ b / /// ``` / fn a() {}"],
    "sh": ["cat <<E / # We will @@ it. / E"],
}


def cases(table):
    return [(f"a.{ending}", case) for ending, listed in table.items() for case in listed]


def written(case):
    return case.replace(" / ", "\n").replace("@@", "recieve") + "\n"


def fixed(checker, text, file):
    for finding in reversed(checker.check(text, file=file)):
        if finding.sure:
            text = text[: finding.start] + finding.suggestion + text[finding.end :]
    return text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("file", "case"), cases(NOT_PROSE))
def test_what_is_not_prose_is_not_checked(english, file, case, line_end):
    text = (written(case) + "\nIt is a seperate matter.\n").replace("\n", line_end)
    assert [finding.word for finding in english.check(text, file=file)] == ["seperate"]


@pytest.mark.parametrize(("file", "case"), cases(SOURCE))
def test_code_is_not_checked(english, file, case):
    assert english.check(written(case), file=file) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("file", "case"), cases(PROSE))
def test_prose_is_fixed_wherever_it_stands(english, file, case, line_end):
    text = written(case).replace("\n", line_end)
    assert fixed(english, text, file) == text.replace("recieve", "receive")


@pytest.mark.parametrize(("file", "case"), cases(ONLY_REPORTED))
def test_what_nothing_vouches_for_is_only_reported(english, file, case):
    findings = english.check(written(case), file=file)
    assert [(finding.word, finding.sure) for finding in findings] == [("recieve", False)]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.md", "The caf&eacute; didn&rsquo;t suit the depart&shy;ment or the depart\xadment."),
        ("a.md", "**R**andom people saw [n]othing un*believ*able in the de<wbr>partment."),
        ("a.html", "The caf&eacute; didn&#8217;t suit the <b>d</b>epart&shy;ment."),
        ("a.rst", r"The **d**\ epartment is here."),
        ("a.tex", 'The \\textbf{d}epart\\-ment and the depart%\n  ment of Schr\\"odinger.'),
    ],
)
def test_markup_inside_a_word_does_not_split_it(english, file, text):
    assert english.check(text, file=file) == []


@pytest.mark.parametrize(
    "case",
    [
        "We @@ it. <!-- codespell:ignore -->",
        "<!-- codespell:ignore @@ --> / We @@ it.",
        "<!-- cspell:disable --> /  / We @@ it. /  / We @@ it. /  / <!-- cspell:enable -->",
        "<!-- cSpell:disable-next-line --> / We @@ it.",
        "<!-- cspell:ignore abc, @@ --> /  / Text. /  / We @@ it.",
        "<!-- spellchecker:off --> / We @@ it. / <!-- spellchecker:on -->",
        "<!-- ngram-tui: off --> / We @@ it. / <!-- ngram-tui: on -->",
        "We @@ it. <!-- ngram-tui: ignore -->",
        "Write `ngram-tui: off` to stop.",
        '- Fixed @@ -> receive, "@@" → "receive" and @@=>receive.',
    ],
)
@pytest.mark.parametrize("file", ["a.md", "a.txt"])
def test_an_author_can_exempt_words(found, file, case):
    text = written(case) + "\nIt is a seperate matter.\n"
    assert found(text, file=file) == [("seperate", "separate")]


@pytest.mark.parametrize("repository", [True, False])
def test_a_heading_that_another_file_links_to_is_not_fixed(english, write, repository):
    page = write("docs/a.md", "# Enviroment settings\n\n# A seperate matter\n")
    write("b.md" if repository else "docs/b.md", "See [it](docs/a.md#enviroment-settings).")
    if repository:
        write(".git/HEAD", "")
    assert [finding.sure for finding in english.check_files(page)] == [False, True]


def test_a_compressed_document_is_read_as_its_format(english, write):
    path = write("a.md.gz", gzip.compress(b"We recieve it.\n\n    Make recieve all\n"))
    assert [finding.line for finding in english.check_files(path)] == [1]


@pytest.mark.parametrize("in_ascii", [True, False])
def test_a_notebook_is_fixed_in_its_markdown_cells(english, write, in_ascii):
    def notebook(word):
        prose = ["# Café 😀\n", "\n", 'They "said" we\n', f"{word} it, not `recieve`."]
        cells = [
            {"cell_type": "code", "metadata": {"source": "a"}, "source": ["We recieve it."]},
            {"cell_type": "markdown", "source": prose},
            {"cell_type": "markdown", "source": f"We will\n{word} it.\n\n    a recieve b"},
        ]
        return json.dumps({"cells": cells}, indent=1, ensure_ascii=in_ascii)

    path = write("a.ipynb", notebook("recieve"))
    for correction in corrections(english, path):
        correction.apply()
    assert path.read_text("utf-8") == notebook("receive")
    with pytest.raises(NgramError, match=r"b\.ipynb: this is not a notebook"):
        list(english.check_files(write("b.ipynb", "{")))


def html_outline(text):
    """Its tags, and the text of its code."""
    outline, in_code = [], []

    class Outliner(HTMLParser):
        def handle_starttag(self, tag, attributes):
            outline.append((tag, attributes))
            in_code.extend([tag] if tag in ("pre", "code", "script", "style", "kbd") else [])

        def handle_endtag(self, tag):
            outline.append(tag)
            if in_code[-1:] == [tag]:
                in_code.pop()

        def handle_data(self, data):
            outline.append(data if in_code else "text")

    Outliner().feed(text)
    return outline


def markdown_outline(text):
    html = MarkdownIt().enable("table").render(text)
    headings = re.findall(r"<h\d>(.*?)</h\d>", html)
    anchors = {heading.lower().replace(" ", "-") for heading in headings}
    return html_outline(html), [link in anchors for link in re.findall('href="#(.*?)"', html)]


def rst_outline(text):
    tree = publish_doctree(text, settings_overrides={"report_level": 5})
    code = nodes.literal, nodes.FixedTextElement, nodes.title_reference, nodes.target
    return [
        (node.tagname, node.get("refuri"), node.astext() if isinstance(node, code) else "")
        for node in tree.findall(nodes.Element)
        if not isinstance(node.parent, nodes.system_message)
    ]


def latex_outline(text):
    def outline(node):
        if node is None or isinstance(node, LatexCharsNode):
            return None
        name = getattr(node, "macroname", "") or getattr(node, "environmentname", "")
        if isinstance(node, LatexMathNode) or re.match("cite|ref|label|verb|align|texttt", name):
            return node.latex_verbatim()
        arguments = getattr(getattr(node, "nodeargd", None), "argnlist", None) or []
        return name, list(map(outline, [*arguments, *getattr(node, "nodelist", [])]))

    return list(map(outline, LatexWalker(text).get_latex_nodes()[0]))


@pytest.mark.parametrize(
    ("ending", "outline", "nestings"),
    [
        ("md", markdown_outline, [("> ", "> "), ("- ", "  "), ("1.  ", "    ")]),
        ("html", html_outline, [("<div>", ""), ("<pre>", "")]),
        ("rst", rst_outline, [("- ", "  "), (".. note::\n\n   ", "   "), ("  ", "  ")]),
        ("tex", latex_outline, [("\\item ", " ")]),
    ],
)
@settings(max_examples=40)
@given(data=st.data())
def test_a_fix_changes_only_text_and_breaks_no_link(english, ending, outline, nestings, data):
    """By another parser than the one that found the prose, but for HTML."""
    # The reference for Markdown knows no admonitions or footnotes.
    known = [c for c in PROSE[ending] if not re.match(r"```|!!!|\?\?\?|A note", c)]
    blocks = []
    for case in data.draw(
        st.lists(st.sampled_from(known + NOT_PROSE[ending] + ONLY_REPORTED[ending]), max_size=5)
    ):
        block = written(case)
        for first, rest in data.draw(st.lists(st.sampled_from(nestings), max_size=2)):
            block = first + block.rstrip("\n").replace("\n", "\n" + rest) + "\n"
        blocks.append(block)
    text = "\n".join(["You will recieve it.\n", *blocks])
    corrected = fixed(english, text, f"a.{ending}")
    assert corrected != text and outline(corrected) == outline(text)


@pytest.mark.parametrize("step", ["  ", "\t"])
def test_nesting_beyond_the_parsers_depth_is_passed_over(found, step):
    lists = "".join(step * depth + "- Item\n\n" for depth in range(200))
    assert found("You will recieve it.\n\n" + lists, file="a.rst") == [("recieve", "receive")]
