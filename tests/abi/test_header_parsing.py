import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.header_samples import PHASE_TWO, TAIL, declare, parse_with_warnings, spelled

from aclnn_py.abi.headers import HeaderError, parse_operators
from aclnn_py.abi.signature import parameter_kind

pytestmark = pytest.mark.filterwarnings("error")

FIRST, SECOND = declare().splitlines(keepends=True)
OTHER = declare(parameters="int64_t other")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("const aclTensor *self", "const aclTensor* self"),
        ("aclTensor const * const self", "const aclTensor* self"),
        ("struct aclTensor*out", "aclTensor* out"),
        ("const aclTensor\n* self /* in */", "const aclTensor* self"),
        ("aclTensor* __restrict out", "aclTensor* out"),
        ("const int64_t dim, int8_t const mode", "int64_t dim, int8_t mode"),
        ("std::int64_t dim", "int64_t dim"),
        ("unsigned a, long long int b, signed c", "unsigned int a, long long b, int c"),
        ("long unsigned a, signed char b", "unsigned long a, signed char b"),
        ("_Bool a, bool complex", "bool a, bool complex"),
        ("const char* const a, char b[]", "const char* a, char* b"),
        ("double from, float lambda", "double from, float lambda"),
        ("const aclTensor*, int64_t", "const aclTensor* arg1, int64_t arg2"),
        ("const aclDataType, unsigned long", "aclDataType arg1, unsigned long arg2"),
        ("double eps = 1e-5, aclTensor* x = nullptr", "double eps, aclTensor* x"),
        ('const char* mode = "a, b); //"', "const char* mode"),
        ("int a /* , int b */, // int c,\n int d", "int a, int d"),
        ("int a, // continued \\\n int b,\n int c", "int a, int c"),
        ("int a, // continued \\ \n int b,\n int c", "int a, int c"),
        ("int\\\n64_t a, /* *\\\n/ int b /**/", "int64_t a, int b"),
        ("int a __attribute__((unused)), [[maybe_unused]] int b", "int a, int b"),
        ("\n#if 0\nint a,\n#else\nint b,\n#endif\nint c", "int b, int c"),
        ("\n#if 1\nint a,\n#elif X\nint b,\n#endif\nint c", "int a, int c"),
        ("", ""),
    ],
)
def test_each_type_has_one_spelling(written, expected):
    assert spelled(parse_operators(declare(parameters=written), "foo.h")["aclnnFoo"]) == expected


@pytest.mark.parametrize(
    "text",
    [
        declare(before="ACLNN_API "),
        declare(before="MY_EXPORT extern "),
        declare(before='extern "C" '),
        declare(before='__attribute__((visibility("default")))\n'),
        declare(before='ACL_DEPRECATED_MESSAGE("use aclnnBarGetWorkspaceSize(x);"\n" now")\n'),
        declare(before='__attribute__((deprecated("see \\"aclnnBarGetWorkspaceSize(\\""))) '),
        declare().replace("aclnnStatus ", "aclnnStatus\n"),
        declare().replace("aclnnStatus ", 'aclnnStatus ACL_DEPRECATED_MESSAGE("old") '),
        declare().replace("aclnnStatus", "int32_t"),
        declare().replace("(", " (").replace(";", " ;"),
        declare().replace(";", " noexcept;"),
        declare().replace(";", ""),
        declare().replace(";", " { *executor = 0;\n *size = 0; }"),
        declare().replace("workspaceSize", "size").replace("executor", "plan"),
        declare(second=PHASE_TWO.replace("aclrtStream", "const aclrtStream")),
        declare(second=PHASE_TWO.replace("uint64_t", "const uint64_t")),
        declare(second="void*, uint64_t, aclOpExecutor*, void*"),
        "\ufeff" + declare().replace("\n", "\r"),
        declare() * 2,
        SECOND + FIRST,
        f'#ifdef __cplusplus\nextern "C" {{\n#endif\n{declare()}#ifdef __cplusplus\n}}\n#endif',
        f"#ifndef FOO_H\n#define FOO_H\n{declare()}#endif // FOO_H/**",
        f"#if A\n{declare()}#else\n{declare()}#endif\n",
        f"#if 0\n{OTHER}#if 1\n{OTHER}#endif\ndon't\n#else\n{declare()}#endif\n",
        f"#if (1) /* always */\n{declare()}#else\n{OTHER}#endif\n",
        f"#if 0\n#define self\n#endif\n{declare()}",
        "#define OLD \\\n" + OTHER.replace("\n", " ") + "\n" + declare(),
        f"/* 算子功能 {OTHER} */{declare()}",
        f"char quote = '\"'; {declare()}",
        "aclnnStatus aclnnCalculateWeightSize(const aclIntArray* shape, uint64_t* n);" + declare(),
        declare() + "inline int run() { return aclnnBarGetWorkspaceSize(a, &size, &executor); }",
        # Comments that lost their openers.
        f'* It\'s "old": http://x/*\n* {OTHER.splitlines()[0]}\n*/\n{FIRST} * (\n */ {SECOND}',
        f"@brief Foo (or so)\n * more\n */\n{declare()}",
    ],
)
def test_oddities_leave_the_signature_alone(text):
    operators = parse_operators(text, "foo.h")
    assert [str(each) for each in operators.values()] == ["aclnnFoo(const aclTensor* self)"]


def test_an_operator_needs_no_aclnn_prefix():
    assert list(parse_operators(declare("aclStft"), "acl_stft.h")) == ["aclStft"]


def test_line_numbers_survive_all_that_is_stripped():
    text = (
        '/*\n*/\n#define A \\\n 1\n * lost\n#if 0\nx\n#endif\n__attribute__((deprecated(""\n"")))\n'
    )
    signature = parse_operators(text + declare(), "foo.h")["aclnnFoo"]
    assert (signature.header, signature.line) == ("foo.h", 11)


UNREADABLE_PARAMETERS = [
    ("MyConfig config", "'MyConfig' cannot be passed"),
    ("struct Options options", "'Options' cannot be passed"),
    ("aclTensor self", "'aclTensor' cannot be passed"),
    ("aclTensor** outs", "'aclTensor**' cannot be passed"),
    ("int64_t* count", "'int64_t*' cannot be passed"),
    ("int64_t dims[]", "'int64_t*' cannot be passed"),
    ("char letter", "'char' cannot be passed"),
    ("COMMON_ARGUMENTS", "'COMMON_ARGUMENTS' cannot be passed"),
    ("const int64_t& dim", "reference"),
    ("int a, ...", "variable arguments"),
    ("int64_t dims[4]", "not a type"),
    ("long double x", "not a type"),
    ("unsigned __int128", "not a type"),
    ("float _Complex", "not a type"),
    ("signed unsigned x", "not a type"),
    ("std::vector<int> dims", "not a type"),
    ("int a int b", "not a type"),
    ("aclTensor* a aclTensor* b", "not a type"),
    ("int 维度", "not a type"),
    ("int a,", "it is empty"),
    ("int a = 1 int b", "default value"),
    ("int a, float a", "two parameters are named a"),
    ("void (*callback)(int)", "function pointer"),
    ("TENSORS(a, b)", "macro call"),
    ("int x __attribute__((mode(DI)))", "macro call"),
    ("int a; int b", "not closed"),
    ("int a,\n#ifdef WIDE\nint b,\n#endif\nint c", "directive"),
    ("int a,\n#if 0\n#elif WIDE\nint b,\n#endif\nint c", "directive"),
    ('int a,\n#include "more.inc"\nint c', "directive"),
    ("int a, # int b,\nint c", "directive"),
    ("int " + "a" * 300, "longer than 256"),
    (", ".join(f"int a{n}" for n in range(300)), "more than 256 parameters"),
]
UNREADABLE = [
    *((declare(parameters=written), 1, cause) for written, cause in UNREADABLE_PARAMETERS),
    ("#define other a, int b\n" + OTHER, 2, "other is a macro"),
    ("#define int64_t int\n" + OTHER, 2, "int64_t is a macro"),
    ("#define aclnnFoo aclnnFooV2\n" + declare(), 2, "aclnnFoo is a macro"),
    (f"#if A\n{declare()}#else\n{OTHER}#endif\n", 5, "other parameters at foo.h:4"),
    (declare() + declare(parameters="Thing self"), 3, "'Thing' cannot be passed"),
    (FIRST, 1, "second phase, aclnnFoo(void*"),
    (SECOND, 1, "first phase"),
    (declare().replace("Size(", "Size ", 1), 2, "first phase"),
    (declare().replace(");", "", 1), 1, "lack a ')'"),
    (declare(second="void* workspace, aclOpExecutor* executor"), 1, "on line 4, its parameters"),
    (declare(second=PHASE_TWO.replace("uint64_t", "uint32_t")), 1, "second phase"),
    (declare().replace(TAIL, "uint32_t* size, aclOpExecutor** executor"), 1, "last two"),
    (declare().replace("aclnnStatus", "void", 1), 1, "returns void"),
    (declare().replace("aclnnStatus", "aclnnStatus*", 1), 1, "returns aclnnStatus*"),
    (declare().replace("aclnnStatus", "", 1), 1, "no return type"),
    (declare(before="static inline "), 1, "static"),
    (declare().replace(";", ' __asm__("other");', 1), 1, "asm label"),
]


@pytest.mark.parametrize(("text", "line", "cause"), UNREADABLE, ids=lambda value: str(value)[:30])
def test_an_unreadable_declaration_costs_that_operator_only(text, line, cause):
    operators, messages = parse_with_warnings(declare("aclnnBefore") + text + declare("aclnnAfter"))
    assert list(operators) == ["aclnnBefore", "aclnnAfter"]
    [message] = messages
    assert message.startswith(f"foo.h:{line + 2}: cannot read aclnnFoo: ")
    assert cause in message
    with pytest.raises(HeaderError, match=re.escape(message)):
        operators["aclnnFoo"]


def test_operators_lost_to_an_unclosed_comment_are_reported():
    operators, messages = parse_with_warnings(declare("aclnnBefore") + "/* Foo.\n" + declare())
    assert list(operators) == ["aclnnBefore"]
    assert messages == [
        "foo.h:3: cannot read aclnnFoo: the comment that starts on this line is never closed"
    ]


def test_an_undeclared_name_is_a_key_error():
    with pytest.raises(KeyError):
        parse_operators(declare(), "foo.h")["aclnnBar"]


@pytest.mark.parametrize("text", ["", f"/* {declare()} */", f"#if 0\n{declare()}#endif"])
def test_text_without_an_operator_is_an_error(text):
    with pytest.raises(HeaderError, match=r"foo\.h declares no operator"):
        parse_operators(text, "foo.h")


def test_text_past_the_limit_is_refused():
    with pytest.raises(HeaderError, match="4,194,304 bytes"):
        parse_operators(declare() + " " * (4 << 20), "foo.h")


@pytest.mark.parametrize(
    "piece",
    [
        *("/*", "/", '"', "'", "\\", "#", "(", " ", "a", "a(", "\n*", "\n ", "#if 1\n", "[["),
        *("__attribute__((", "aGetWorkspaceSize(", "std::", "a\\\n"),
    ],
)
def test_repetition_does_not_hang(piece):
    """At this size, a search that starts over at each piece would take minutes."""
    operators, _ = parse_with_warnings(declare() + piece * (100_000 // len(piece)))
    assert spelled(operators["aclnnFoo"]) == "const aclTensor* self"


KINDS = {
    "const aclTensor*": "tensor",
    "aclTensor*": "tensor",
    "const aclTensorList*": "tensor_list",
    "const aclScalar*": "scalar",
    "const aclScalarList*": "scalar_list",
    "const aclIntArray*": "int_array",
    "const aclFloatArray*": "float_array",
    "const aclBoolArray*": "bool_array",
    "const char*": "string",
    "char*": "string",
    "aclDataType": "dtype",
    "bool": "bool",
    **dict.fromkeys(["int", "int8_t", "int32_t", "int64_t", "uint64_t"], "int"),
    **dict.fromkeys(["float", "double"], "float"),
}


def test_every_parameter_type_has_its_kind():
    assert {ctype: parameter_kind(ctype) for ctype in KINDS} == KINDS


@given(st.lists(st.sampled_from(list(KINDS)), max_size=44), st.data())
def test_layout_and_comments_make_no_difference(ctypes, data):
    expected = ", ".join(f"{ctype} p{number}" for number, ctype in enumerate(ctypes))
    gaps = st.sampled_from([" ", "\n", "\t", "\r\n", "/**/", "/* a, b);\n * 中 */", '// "c,\n'])
    tokens = re.findall(r"\w+|\S", declare(parameters=expected))
    text = "".join(token + data.draw(gaps) for token in tokens)
    assert spelled(parse_operators(text, "foo.h")["aclnnFoo"]) == expected


INTACT = "const aclTensor* self, int64_t dim, bool keep, double eps, aclTensor* out"
# Nothing that could complete another valid declaration, for which there would be another answer.
DEBRIS = st.sampled_from([*"(){};,#\"'\\@=&[]\n", "/*", "*/", "\n#if X\n", "\n#endif\n", "é"])


@settings(max_examples=400)
@given(st.data())
def test_damage_gives_the_right_signature_or_an_error(data):
    tokens = re.findall(r"\w+|\s+|\S", "/** Doc.\n */\n" + declare(parameters=INTACT))
    position = data.draw(st.integers(0, len(tokens) - 1))
    damage = data.draw(st.sampled_from(["insert", "replace", "truncate", "drop punctuation"]))
    if damage == "truncate":
        del tokens[position:]
    elif damage == "drop punctuation":
        tokens[position] = tokens[position].strip("(),;*/")
    else:
        tokens[position : position + (damage == "replace")] = [f" {data.draw(DEBRIS)} "]

    operators, messages = parse_with_warnings(declare("aclnnBefore") + "".join(tokens))
    assert spelled(operators["aclnnBefore"]) == "const aclTensor* self"
    assert all(re.match(r"foo\.h:\d+: cannot read \w+: \w", each) for each in messages)
    if "aclnnFoo" in operators:
        kinds = [parameter_kind(each.ctype) for each in operators["aclnnFoo"].parameters]
        assert kinds == ["tensor", "int", "bool", "float", "tensor"]
