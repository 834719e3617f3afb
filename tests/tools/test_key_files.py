"""Files as people save them give the same keys as a clean one, or a message with the cause."""

import gzip
import json
import lzma
import pickle
import struct

import pytest

KEYS = [7, 300, 12]


def bits(cubscope, content, *arguments, name="keys.csv"):
    (cubscope.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return cubscope.call("bits", name, "--json", *arguments)


def summary(run):
    assert run.status == 0, run.stderr
    advice = json.loads(run.stdout)
    return advice["type"], advice["count"], advice["min"], advice["max"]


def assert_refused(run, message):
    assert (run.status, run.stdout) == (2, "")
    assert "cannot read 'keys." in run.stderr
    assert message in run.stderr


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("7\n300\n12", None),
        ("7\r300\r12\r", None),
        ("\ufeff7\r\n\r\n300\r\n  12  \r\n\r\n", None),
        ("7,300,12\n", None),
        ("7, 300, 12,\n", None),
        ("7;300;12", None),
        ("7\t300\t12", None),
        ("  7   300 12\n", None),
        ("7,\n300,\n12\n", None),
        ("+7\n0x12C\n012\n", None),
        ("Keys\n7,300,12\n", None),
        ('Report\n""\nkey\n7\n300\n12\n', None),
        ("total,7\ntotal,300\ntotal,12\n", None),
        ("Run 42, on 2026-01-05\n\nkey\n7\n300\n12\n", None),
        ("2026-01-05\nkeys\n7\n300\n12\n", None),
        ("3 keys\nkey\n7\n300\n12\n", "key"),
        ("key,note\n300,a\n12,\n7\n", None),
        ('note,key\n"two\nlines, ""5""",7\nb,300\nc,12\n', None),
        (",key\n0,7\n1,300\n2,12\n", "all"),
        ("street,key\n10 High Street,7\nb,300\nc,12\n", None),
        ("[7, 300, 12]", None),
        ("(7, 300, 12,)\n", None),
        ("[  7 300\n  12]\n", None),
        ("array([  7, 300,  12], dtype=uint32)\n", None),
        ('{"name": "run", "keys": [7, 300, 12]}', None),
        ("uint32_t k[] = { 7, 300, 12 };", None),
        ("std::array<unsigned, 3> k{{0x7u, 300UL, 12}};", None),
        (
            "#define N 3\nint n = 3;\nunsigned k[3] = {\n 7, // 1st, 5\n 300, /* 9, */\n 12,\n};\n",
            None,
        ),
        ("int values[] = {0, 1, 2};\nunsigned keys[] = {7, 300, 12};\n", "Keys"),
        ("[[7, 300], [12]]", "all"),
        ("(7, 300)\n(12,)\n", "all"),
        ("# made by hand\n7\n# the large one\n300\n12\n", None),
        ('name,key\n"Smith, A",7\nB,"300"\nC,12\n', None),
        ("a 7\nb 300\nc 12\n", None),
        (",key\n0,7\n1,300\n2,12\n", None),
        (",0\n0,7\n1,300\n2,12\n", None),
        ("\ufeffKey,id\r\n7,1\r\n300,2\r\n12,3\r\n", "KEY"),
        ("sep=;\nOrders;;\n;;\nid; Unit price ;note\n1;7;\n2;300;x\n;;\n3;12;\n", "unit price"),
        ("Run,42\nid,key\n1,7\n2,300\n3,12\n", "key"),
        ("id\tnote\tkey\n1\t\t7\n2\ta, b\t300\n3\t\t12\n", "key"),
        ("# id key\n1 7\n2 300\n3 12\n", "key"),
        ("1,7\n2,300\n3,12\n", "2"),
        ("7 300\n12\n", "all"),
    ],
)
def test_text_gives_the_same_keys_however_it_is_saved(cubscope, text, column):
    run = bits(cubscope, text, *(["--column", column] if column else []))
    assert summary(run) == ("u32", 3, 7, 300)


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        ("-1\n5", "", ("i32", 2, -1, 5)),
        ("1\n18446744073709551615", "", ("u64", 2, 1, 2**64 - 1)),
        ("-1\n4294967296", "", ("i64", 2, -1, 2**32)),
        ("0.5\n2", "", ("f32", 2, 0.5, 2)),
        ("0.123456789012\n2", "", ("f64", 2, 0.123456789012, 2)),
        ("-Inf\nNaN\n1", "", ("f32", 3, "-inf", "nan")),
        ("a;0,5\nb;1,250\n", "", ("f32", 2, 0.5, 1.25)),
        ("7.000000000000000000e+00\n3.0e2\n", "--type U16", ("u16", 2, 7, 300)),
        ("9007199254740993.0", "--type i64", ("i64", 1, 2**53 + 1, 2**53 + 1)),
        ("float k[] = {1.5f, 2};", "", ("f32", 2, 1.5, 2)),
        ("double k[] = {1, 2};", "", ("f64", 2, 1, 2)),
        ("id,key\na,1.700\nb,2.300\n", "", ("f32", 2, pytest.approx(1.7), pytest.approx(2.3))),
        ("a;1.500\nb;2.25\n", "", ("f32", 2, 1.5, 2.25)),
        ("Key k[] = {1, 2};", "--type u8", ("u8", 2, 1, 2)),
        ("int64_t k[] = {1, 2};", "--type u16", ("u16", 2, 1, 2)),
        ("0.1", "--type f16", ("f16", 1, 0.0999755859375, 0.0999755859375)),
    ],
)
def test_the_type_loses_nothing(cubscope, text, arguments, expected):
    assert summary(bits(cubscope, text, *arguments.split())) == expected


@pytest.mark.parametrize(
    ("before", "after", "key_type"),
    [
        ("int64_t k[] = {", "};", "i64"),
        ("int k[] = {", "};", "i32"),
        ("#include <cstdint>\nstatic const std::uint16_t\n    k[2] =\n{", "};", "u16"),
        ("int main() {\n  unsigned long long int k[] = {", "};\n}", "u64"),
        ("__device__ long const k[]{", "};", "i64"),
        ("// Doubles are too wide\nsigned char k[] = {", "};", "i8"),
        ("unsigned int half[] = {", "};", "u32"),
        ("size_t k[] = {", "};", "u64"),
        ("__half k[] = {", "};", "f16"),
        ("thrust::device_vector<__nv_bfloat16> k{", "};", "bf16"),
        ("auto k = std::array<short, 2>{", "};", "i16"),
        ("tensor([", "], dtype=torch.float64)", "f64"),
        ("tensor([", "],\n       device='cuda:0', dtype=torch.uint8)", "u8"),
        ("k = torch.tensor([", "], dtype=torch.long).cuda()", "i64"),
        ("tensor([", "], device='cuda:0')", "i64"),
        ("tensor([", ".], requires_grad=True)", "f32"),
        ("array([", "])", "i64"),
        ("array([", ".])", "f64"),
        ("np.array([", "], dtype='int16')", "i16"),
        ('{"dtype": "int64", "keys": [', "]}", "i64"),
        ("A short list\n[", "]", "u32"),
        ("double = [", "]", "u32"),
    ],
)
def test_a_declared_type_is_the_keys(cubscope, before, after, key_type):
    assert summary(bits(cubscope, f"{before}3, 70{after}\n")) == (key_type, 2, 3, 70)


def test_a_declared_type_decides_the_range(cubscope):
    assert json.loads(bits(cubscope, "int64_t k[] = {-5, 3, 70000};").stdout)["end_bit"] == 64


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("1\n\n256\n", "--type u8", "line 3: '256' does not fit u8, which goes from 0 to 255"),
        ("1\r\n-1\r\n", "--type u32", "line 2: '-1' does not fit u32"),
        ("1\n18446744073709551616\n", "", "line 2: '18446744073709551616' does not fit u64"),
        ("1\n2.5\n", "--type i32", "line 2: '2.5' is not a whole number"),
        ("1.00000000000000000000001\n", "--type i32", "is not a whole number"),
        ("16777217\n", "--type f32", "in which it would be 16777216"),
        ("70000.0\n", "--type f16", "line 1: '70000.0' does not fit f16"),
        ("1e-60\n", "--type f32", "in which it would be 0"),
        ("1e999\n", "", "does not fit f"),
        ("1\nabc\n3\n", "", "line 2: 'abc' is not a number"),
        ("12x\n2\n3\n", "", "line 1: '12x' is not a number"),
        ("key\nNA\n2\n3\n", "", "line 2: 'NA' is not a number"),
        ("1\n#N/A\n3\n", "", "line 2: '#N/A' is not a number"),
        ("id,key\n1,7\n2,9\n", "", "line 2: there are numbers in the columns 'id', 'key'"),
        ("1,5\n2,7\n", "", "choose one with --column"),
        ("1,5\n2,7\n", "", "if '1,5' is one number with a decimal comma"),
        ("1,234,567", "", "is one number with a decimal comma or thousands"),
        ("name,key\nAnna,n/a\nBob,5\nCy,7", "", "line 2: 'n/a' is not a number"),
        ("name,key\nAnna,many\nBob,5\nCy,7", "", "line 2: 'many' is not a number"),
        ("name,key\nAnna,\nBob,5\nCy,7", "", "line 2: column 'key' has no value"),
        ("Anna,\nBob,5\nCy,7", "", "line 1: column 2 has no value"),
        *(
            (f"{header}{first}\n2\n3\n", "", f"line {1 + len(header) // 4}: ")
            for first in ("\u22125", "$1200", "<5", '"1,217.5"', "5 kg", "USD 5", '""', "-")
            for header in ("", "key\n")
        ),
        ('key\n1\n""\n3\n', "", "line 3: column 'key' has no value"),
        ("name,key\nA,1\n# B,2\nC,3\n", "", "line 3: '# B,2' may be a comment or a row"),
        ("A,1\nB,2\nTotal,3\n", "", "line 3: 'Total,3' may be a total or a row"),
        ("A;;ok\nB;2;\nC;3;ok\n", "", "line 1: 'A;;ok' may be the header or a row"),
        ("# 5\n6\n7\n", "", "line 1: '# 5' may be a comment or a row"),
        ("a,b\n1,2\n3,\n", "--column all", "line 3: column 'b' has no value"),
        ("id,price\n1,$5\n2,$7\n", "", "numbers in the columns 'id', 'price'"),
        ("[1, 2, ..., 9]", "", "line 1: '...' is not a number"),
        ("int k[] = {1,\nLAST};", "", "line 2: 'LAST' is not a number"),
        ("[1,,2]", "", "'' is not a number"),
        ("[1, 2,\n3", "", "line 1: a bracket is not closed"),
        ("[1, 2]\n3\n", "", "line 1: "),
        ("int k[] = {1};\nint v[] = {2};", "", "the lists are 'k', 'v'"),
        ("(5, 0)\n(6, 1)\n", "", "their values; give --column all"),
        ("Pair p[] = {{1, 10}, {2, 20}};", "", "or keys with their values"),
        *(
            (text, "", "is no known type of key; give --type")
            for text in (
                "Key k[] = {1, 2};",
                "char k[] = {1, 2};",
                "long double k[] = {1, 2};",
                "np.array([1, 2], dtype=float)",
                "np.array([1, 2], dtype='i8')",
                "np.array([1, 2], np.int8)",
                "np.array([1, 2]).astype(np.int8)",
                "torch.Tensor([1, 2])",
            )
        ),
        ("int k[] = {1};\nlong v[] = {2};", "--column all", "'int and long' is no known type"),
        ("uint8_t k[] = {1, 300};", "", "'300' does not fit u8"),
        *(
            (text, column, "may be rows, or keys with their values")
            for text in ("(5, 0)\n(3, 1)\n", "(5, 0), (3, 1)", "[5, 0]\n[3, 1]", "[5] + [3]")
            for column in ("", "--column 1")
        ),
        ("[1,000, 2,000]", "", "'000' is octal"),
        ("n;price\n1.700;2,5\n950;3,5\n", "--column n", "line 2: the point in '1.700' may mark"),
        ("n\tprice\n950\t2,5\n1.700\t3\n", "--column n", "line 3: the point in '1.700' may mark"),
        ('n,price\n1.700,"2,50 €"\n', "--column n", "the point in '1.700' may mark"),
        ("a;1.700\nb;950\n", "", "the point in '1.700' may mark"),
        ("int k[] = {010, 9};", "", "octal"),
        ("int k[4] = {1, 2};", "", "the array has 4 keys, but only 2"),
        ("999\n1,000\n", "", "line 2: there are numbers in the columns 1, 2"),
        ("1,000", "", "choose one with --column"),
        ("key\n999\n1,000\n", "--column key", "line 3: it has 2 cells, and the header 1"),
        ('key\n"1,234"\n5\n', "", "line 2: the comma in '1,234' may mark decimals or thousands"),
        ("a;1.234\nb;1,5\n", "", "line 2: the comma"),
        ("id,key\n1,7\n2,\n", "--column key", "line 3: column 'key' has no value"),
        ("id,key\n1,7\n", "--column cost", "no column is called 'cost'; the header is 'id,key'"),
        ("key,Key\n1,7\n", "--column key", "several columns are called 'key'"),
        ('a,1\n"b,2\nc,3\n', "", "line 2: a quote is not closed"),
        ("", "", "it is empty"),
        ("\n \n", "", "it is empty"),
        ("only words\n", "", "there is no row of numbers"),
        ("1\n2\n".encode("utf-16"), "--type u16", "not text in UTF-8, but in UTF-16"),
        (b"PK\3\4", "", "an archive or a workbook"),
    ],
)
def test_bad_text_exits_2_with_the_line_and_the_cause(cubscope, text, arguments, message):
    assert_refused(bits(cubscope, text, *arguments.split()), message)


def test_text_past_the_limit_is_refused(cubscope):
    with (cubscope.folder / "keys.txt").open("wb") as file:
        file.truncate((256 << 20) + 1)
    assert_refused(cubscope.call("bits", "keys.txt"), "at most 256 MiB")


def test_raw_binary(cubscope):
    raw = struct.pack("<3H", *KEYS)
    for name, flags in (("keys.bin", []), ("keys.dat", ["--raw"])):
        assert summary(bits(cubscope, raw, "--type=u16", *flags, name=name)) == ("u16", 3, 7, 300)
    assert_refused(bits(cubscope, raw, "--type=u16", name="keys.dat"), "give --raw")
    assert_refused(bits(cubscope, raw, name="keys.bin"), "needs --type")
    assert_refused(bits(cubscope, raw, "--type", "u32", name="keys.bin"), "6 bytes are not a whole")


@pytest.mark.parametrize("name", ["keys.bin", "keys.dat"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (struct.pack("<Q", 16) + b'{"keys": {}}    ' + bytes(8), "safetensors"),
        (pickle.dumps(KEYS, 2), "a pickle"),
        (pickle.dumps(KEYS, 4), "a pickle"),
        (lzma.compress(b"7\n300\n"), "an archive"),
        (gzip.compress(b"7\n300\n", mtime=0), "an archive"),
        ("7\n300\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_other_formats_are_never_taken_for_raw_keys(cubscope, content, cause, name):
    assert_refused(bits(cubscope, content, "--type=u8", name=name), cause)
    assert summary(bits(cubscope, content, "--type=u8", "--raw", name=name))[1] == len(content)


def test_text_that_is_named_as_raw_is_refused(cubscope):
    assert_refused(bits(cubscope, "7\n300\n", "--type=u8", name="keys.bin"), "its bytes text")


def test_an_optional_last_column_loses_no_rows(cubscope):
    advice = json.loads(bits(cubscope, "key,note\n900,a\n800,b\n5,\n6,\n").stdout)
    assert (advice["count"], advice["end_bit"]) == (4, 10)


def test_every_line_that_is_not_read_is_named(cubscope):
    advice = json.loads(bits(cubscope, "Orders\n\nname,key\na,7\n# the large one\nb,300\n").stdout)
    skipped = {1: "Orders", 3: "name,key", 5: "# the large one"}
    assert {one["line"]: one["text"] for one in advice["skipped"]} == skipped
    run = cubscope.run("^sort/host_std/", "--input", "keys.csv")
    for stdout in (cubscope.call("bits", "keys.csv").stdout, run.stdout):
        assert all(f"Skipped line {line}: '{text}'" in stdout for line, text in skipped.items())


def test_whole_numbers_that_are_written_as_floats_are_pointed_out(cubscope):
    notes = json.loads(bits(cubscope, "1.7e+01\n-3.0e+00\n").stdout)["notes"]
    assert "The keys are all whole numbers; --type i32 reads them as integers." in notes
    assert "whole" not in bits(cubscope, "1.7e+01\n3.5\n").stdout


@pytest.fixture
def numpy():
    return pytest.importorskip("numpy")


@pytest.mark.parametrize("dtype", ["<u2", "<i4", ">i4", "<u8", ">i8", "<f2", "<f4", ">f8"])
@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_numpys_files(cubscope, numpy, dtype, version):
    with (cubscope.folder / "keys.npy").open("wb") as file:
        numpy.lib.format.write_array(file, numpy.array(KEYS, dtype), version)
    stored = f"{dtype[1]}{8 * int(dtype[2])}"
    assert summary(cubscope.call("bits", "keys.npy", "--json")) == (stored, 3, 7, 300)
    assert summary(cubscope.call("bits", "keys.npy", "--json", "--type=i16")) == ("i16", 3, 7, 300)
    assert_refused(cubscope.call("bits", "keys.npy", "--type=u8"), f"index 1: the {stored} 300")


def test_numpys_bools_are_bytes(cubscope, numpy):
    numpy.save(cubscope.folder / "keys.npy", numpy.array([True, False, True]))
    assert summary(cubscope.call("bits", "keys.npy", "--json")) == ("u8", 3, 0, 1)


def test_bad_numpy_files(cubscope, numpy):
    path = cubscope.folder / "keys.npy"
    for array, message in [
        (numpy.array(["a"]), "dtype is <U1"),
        (numpy.array([{}]), "dtype is |O"),
        (numpy.zeros(2, "i4,f4"), "a structure"),
        (numpy.zeros((3, 0)), "it has no keys"),
    ]:
        numpy.save(path, array)
        assert_refused(cubscope.call("bits", path.name), message)

    numpy.save(path, numpy.array(KEYS, "u4"))
    whole = path.read_bytes()
    for content, message in [
        (whole[:-1], "takes 12 bytes, and 11 follow"),
        (whole + whole, "takes 12 bytes"),
        (whole.replace(b"(3,), }" + b" " * 17, b"(" + b"9" * 18 + b",), }"), "and 12 follow"),
        (whole.replace(b"(3,)", b"(-3)"), "no valid 'shape'"),
        (whole[:20], "cut short"),
        (whole[:8] + b"\xff\xff" + whole[10:], "more than 4096 bytes"),
        (whole[:6] + b"\x09" + whole[7:], "version 9"),
        (b"7\n300\n12\n", "does not begin as NumPy's"),
    ]:
        assert_refused(bits(cubscope, content, name=path.name), message)


def test_an_array_in_fortrans_order_has_the_same_rows(cubscope, numpy):
    rows = numpy.arange(24, dtype="f4").reshape(2, 3, 4)
    runs = []
    for array in (rows, numpy.asfortranarray(rows)):
        numpy.save(cubscope.folder / "keys.npy", array)
        runs.append(cubscope.run("^topk/host_std/", "--input", "keys.npy", axes="k=2"))
        assert [entry["name"] for entry in runs[-1].results["benchmarks"]] == [
            "topk/host_std/type:f32/rows:6/n:4/k:2/dist:file"
        ]
    assert runs[0].results["context"]["input"] == runs[1].results["context"]["input"]
