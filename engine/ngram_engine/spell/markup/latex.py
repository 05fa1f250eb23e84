"""The prose of LaTeX, from pylatexenc's tokens.

Any macro or environment may give its content any meaning, so only the listed ones are vouched for.
"""

import re
from typing import NamedTuple

from pylatexenc.latexwalker import LatexToken, LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from ngram_engine.spell.markup.roles import (
    BREAK,
    CODE,
    GLUE,
    LISTING,
    PROSE,
    SPACE,
    UNSURE,
    MarkedText,
)


class _TextMacro(NamedTuple):
    edge: int  # the role of the macro itself and its braces
    settings: int = 0  # arguments in braces before the text


_TEXT_MACROS = {
    name: macro
    for macro, names in {
        _TextMacro(GLUE): "emph textbf textit textsl textsc textrm textsf textup textnormal text "
        "underline uline mbox hl enquote alert",
        _TextMacro(GLUE, 1): "href textcolor colorbox",
        _TextMacro(BREAK): "title subtitle part chapter section subsection subsubsection paragraph "
        "subparagraph caption footnote footnotetext thanks marginpar frametitle abstract",
        _TextMacro(BREAK, 1): "parbox captionof",
        _TextMacro(BREAK, 2): "multicolumn multirow",
    }.items()
    for name in names.split()
}
_BARE_MACROS = {
    name: role
    for role, names in {
        BREAK: "item par hline toprule midrule bottomrule maketitle newpage clearpage centering "
        "noindent medskip bigskip smallskip",
        SPACE: r"\ , ; : quad qquad newline",
        GLUE: "- / @ em bf it sl sc rm sf itshape bfseries small large Large footnotesize",
    }.items()
    for name in names.split()
} | {" ": SPACE, "\n": SPACE}
_TYPEWRITER = {"tt", "ttfamily"}
_ACCENTS = "'`^\"~=."
_NAMES_ONLY = re.compile(
    r"\w*(?:[cC]ite|ref|label|url|input|include|package|bib|gls|index|command|environment|keys|set)"
    r"\w*|texttt|code|path|math\w+|ensuremath|documentclass|[egx]?def|[aA]c[slfp]*"
)
_VERBATIM_MACRO = re.compile(r"verb|Verb|lstinline|mint|mintinline|url|path")
_VERBATIM_ARGUMENT = re.compile(
    r"\*?(?:\[[^\]\n]*\])?(?:\{[\w+-]+\}(?=[{|!+/]))?"  # options, and a language
    r"(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\}|([^\w\s{]).*?\1)"
)
_UNBRACED_ARGUMENT = re.compile(r"\\(?:input +[\w./-]+|[egx]?def\b[^{\n]*|\w*command\*? *\\\w+)")
_MATHS_ENDS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_MATHS = re.compile(
    r"(?:equation|eqnarray|(?:fl)?align(?:at)?|gather|multline|d?math|displaymath)\*?"
)
_LISTINGS = re.compile(
    r"(?i)\w*(?:verbatim|listing|code|picture)\*?|minted|alltt|comment|filecontents\*?|algorithmic"
    "|tikzcd|thebibliography"
)
_TEXT_ENVIRONMENTS = re.compile(
    r"(?:document|abstract|itemize|enumerate|description|quote|quotation|verse|center|flushleft|"
    r"flushright|figure|subfigure|table|tabular[xy]?|longtable|minipage|multicols|frame|block|"
    r"columns?|theorem|lemma|proposition|corollary|definition|example|remark|proof|letter|"
    r"appendix|appendices|acknowledge?ments|titlepage|small)\*?"
)
_WITHOUT_SETTINGS = re.compile(
    r"document|abstract|quot.*|verse|center|flush.*|figure\*?|table\*?|theorem|lemma|proof|frame"
)
_MOST_ARGUMENTS = 9
_WORDS = re.compile(r"[^\\{}$%&~]+")  # passed over at once, where the tokenizer takes a letter
_UNMARKED = re.compile(r"[^\\{}$%\]\n]+|[\]\n]")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n")
_NEXT_ARGUMENT = re.compile(r"\*?[ \t]*(?:\n[ \t]*(?=\{))?([\[{])")
_SENTENCE = re.compile(r"(?:[A-Za-z,']+\s+){3}")
_SHORT_VERBATIM = re.compile(r"\|(?<!\\\|)[^|\n]+\|")
_OPENING_MACRO = re.compile(r"\\(?:def|\w*command\*?\{?)(\\[A-Za-z]+)\}?\{\\(?:begin|\[)")
_MATHS_SIGNS = re.compile(r"[=^_]")


def read(text: str) -> MarkedText:
    marked = MarkedText(text)
    _Reader(marked).read()
    # Such signs in what seemed text show that a macro of the author's own began maths or code.
    for sign in _MATHS_SIGNS.finditer(text):
        if marked.is_prose(at := sign.start()):
            line_end = text.find("\n", at, at + 200)
            start = max(text.rfind("\n", max(at - 200, 0), at), at - 200, 0)
            marked.flag(start, line_end if line_end >= 0 else at + 200, UNSURE)
    for code in _SHORT_VERBATIM.finditer(text):
        marked.flag(*code.span(), UNSURE)
    for macro in set(_OPENING_MACRO.findall(text)):  # as `\be` may stand for `\begin{equation}`
        for rest in re.finditer(rf"{re.escape(macro)}\b(?:.|\n(?![ \t]*\n))*", text):
            marked.flag(*rest.span(), UNSURE)
    return marked


class _Scope(NamedTuple):
    role: int  # of the text in it
    edge: int  # the role of its closing brace
    environment: str = ""


class _Reader:
    def __init__(self, marked: MarkedText) -> None:
        self._marked, self._text = marked, marked.text
        self._walker = LatexWalker(self._text, LatexContextDb(), tolerant_parsing=True)
        self._state = self._walker.make_parsing_state()
        has_preamble = "\\documentclass" in self._text
        self._scopes = [_Scope(PROSE | UNSURE if has_preamble else PROSE, GLUE)]
        self._at = 0

    def read(self) -> None:
        while self._at < len(self._text):
            if words := _WORDS.match(self._text, self._at):
                self._marked.mark_paragraphs(*words.span(), self._scopes[-1].role)
                self._at = words.end()
            elif token := self._token(self._at):
                self._take(token)
            else:
                break

    def _token(self, at: int) -> LatexToken | None:
        try:
            return self._walker.get_token(at, parsing_state=self._state)
        except (LatexWalkerEndOfStream, IndexError):  # the second, after a last backslash
            return None

    def _mark(self, stop: int, role: int) -> None:
        stop = min(max(stop, self._at + 1), len(self._text))
        self._marked.mark(self._at, stop, role)
        self._at = stop

    def _take(self, token: LatexToken) -> None:
        stop, scope = token.pos + token.len, self._scopes[-1]
        match token.tok:
            case "macro":
                self._macro(token.arg, stop - len(token.post_space))
            case "begin_environment":
                self._environment(token.arg, stop)
            case "end_environment":
                if scope.environment == token.arg:
                    self._scopes.pop()
                self._mark(len(self._text) if token.arg == "document" else stop, BREAK)
            case "brace_open":
                self._scopes.append(_Scope(scope.role, GLUE))
                self._mark(stop, GLUE)
            case "brace_close":
                if len(self._scopes) > 1 and not scope.environment:
                    self._scopes.pop()
                self._mark(stop, scope.edge)
            case "mathmode_inline" | "mathmode_display" if token.arg in _MATHS_ENDS:
                self._mark(self._end_of(_MATHS_ENDS[token.arg], stop), CODE)
            case "comment":
                self._mark(stop, GLUE)
            case _:
                self._mark(stop, SPACE if token.arg == "~" else BREAK)

    def _macro(self, name: str, stop: int) -> None:
        role = self._scopes[-1].role
        if name in _BARE_MACROS:
            self._mark(stop, _BARE_MACROS[name])
        elif name in _TYPEWRITER:
            self._scopes[-1] = self._scopes[-1]._replace(role=CODE)
            self._mark(stop, GLUE)
        elif not name.isalpha():
            self._mark(self._arguments(stop, 1) if name in _ACCENTS else stop, CODE)
        elif _VERBATIM_MACRO.fullmatch(name) and (
            code := _VERBATIM_ARGUMENT.match(self._text, stop)
        ):
            self._mark(code.end(), CODE)
        elif macro := _TEXT_MACROS.get(name):
            self._open(self._arguments(stop, macro.settings), role, macro.edge)
        elif _NAMES_ONLY.fullmatch(name):
            if unbraced := _UNBRACED_ARGUMENT.match(self._text, self._at):
                stop = unbraced.end()
            self._mark(self._arguments(stop), SPACE if name in ("label", "index") else CODE)
        else:
            self._unknown_macro(stop, role)

    def _unknown_macro(self, stop: int, role: int) -> None:
        """Its last argument is checked if it reads like a sentence."""
        last, end = stop, stop
        while (following := self._arguments(end, 1)) > end:
            last, end = end, following
        last = self._arguments(last, 0)
        if role >= PROSE and last < end and _SENTENCE.search(self._text, last, end):
            self._open(last, role | UNSURE, SPACE)
        else:
            self._mark(end, CODE)

    def _open(self, at: int, role: int, edge: int) -> None:
        """Go into the argument that comes next, if there is one."""
        if (argument := _NEXT_ARGUMENT.match(self._text, at)) and argument[1] == "{":
            self._scopes.append(_Scope(role, edge))
            at = argument.end()
        self._mark(at, edge)

    def _environment(self, name: str, stop: int) -> None:
        is_maths = _MATHS.fullmatch(name)
        if is_maths or _LISTINGS.fullmatch(name):
            end = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}|\Z").search(self._text, stop)
            self._mark(end.end() if end else stop, CODE if is_maths else LISTING)
            return
        role = PROSE if name == "document" else self._scopes[-1].role
        if role >= PROSE and not _TEXT_ENVIRONMENTS.fullmatch(name):
            role |= UNSURE
        self._scopes.append(_Scope(role, GLUE, name))
        settings = 0 if _WITHOUT_SETTINGS.fullmatch(name) else _MOST_ARGUMENTS
        self._mark(self._arguments(stop, settings), BREAK)

    def _arguments(self, at: int, most: int = _MOST_ARGUMENTS) -> int:
        """Where the arguments from here end: those in brackets, and at `most` so many in braces."""
        while argument := _NEXT_ARGUMENT.match(self._text, at):
            if argument[1] == "{" and (most := most - 1) < 0:
                break
            at = self._end_of("}" if argument[1] == "{" else "]", argument.end())
        return at

    def _end_of(self, closing: str, at: int) -> int:
        """Just past `closing`, outside any braces. A stray `[` or `$` ends with its paragraph."""
        depth = 0
        while at < len(self._text):
            if depth == 0 and self._text.startswith(closing, at):
                return at + len(closing)
            if depth == 0 and closing in ("]", "$", "$$") and _PARAGRAPH_END.match(self._text, at):
                break
            if plain := _UNMARKED.match(self._text, at):
                at = plain.end()
            elif token := self._token(at):
                depth = max(depth + (token.tok == "brace_open") - (token.tok == "brace_close"), 0)
                at = token.pos + (1 if token.arg == "$$" else token.len)
            else:
                break
        return at
