"""`cubscope profile` on scripts that use PyTorch and CuPy."""

import textwrap

import pytest

pytestmark = pytest.mark.slow
OBSERVE = ["--no-advice"]


@pytest.fixture
def sites_of(profile, python, tmp_path):
    """The sites of a script, by the comments that end their lines."""

    def run(package, code, flags=()):
        script = tmp_path / "script.py"
        lines = [f"import {package}", *textwrap.dedent(code).splitlines()]
        script.write_text("\n".join(lines))
        done = profile(python(package), script, flags=flags)
        print(done.stderr)
        assert done.status == 0
        sites, whole = done.results["sites"], done.results["profile"]
        parts = sum(one["gpu_us"] for one in [*sites, *whole["other_kernels"]])
        assert parts == pytest.approx(whole["gpu_us"], rel=0.01)
        found = {}
        for site in sites:
            line = lines[site["line"] - 1] if site["file"] == str(script) else ""
            found.setdefault(line.partition("  # ")[2], []).append(site)
        return found

    return run


def shape_of(site):
    sizes = [site[name] and site[name]["most"] for name in ("rows", "row_length", "k")]
    return site["api"], site["calls"], site["key_type"], *sizes


def changes(site):
    return [one["change"] for one in site["advice"]]


def test_each_route_of_pytorch_is_one_site_with_its_shape(sites_of):
    sorts = [(9, 20), (9, 100), (9, 3000), (9, 9000), (200, 9000), (3, 1_500_000), (1, 99_999)]
    selections = [(9, 1000, 5), (9, 150_000, 50), (2, 150_000, 9000)]
    calls = {f"sort() + ({rows}, {n})": ("torch.sort", rows, n, None) for rows, n in sorts}
    calls |= {f"topk({k}) + ({rows}, {n})": ("torch.topk", rows, n, k) for rows, n, k in selections}
    code = "for _ in range(3):\n"
    for call, (_, rows, n, _) in calls.items():
        code += f"  torch.randn({rows}, {n}, device='cuda').{call}  # {call}\n"
    found = sites_of("torch", code, OBSERVE)
    assert {call: [shape_of(one) for one in sites] for call, sites in found.items()} == {
        call: [(api, 3, "f32", *sizes)] for call, (api, *sizes) in calls.items()
    }


def test_advice_is_a_line_of_python_that_gave_pytorchs_result(sites_of):
    code = """
        exec(compile("def top(x): x.sort()", "/env/site-packages/lm.py", "exec"))
        logits = torch.randn(32, 151936, device="cuda")
        experts = torch.randint(1, 31, (1 << 22,), device="cuda")
        out = logits.sort()
        for _ in range(9):
            torch.sort(logits, descending=True)  # sort
            logits.topk(50)  # topk
            experts.argsort()  # integers
            top(logits)  # package
            torch.sort(logits, out=out)  # out
    """
    found = {name: sites[0] for name, sites in sites_of("torch", code).items()}
    assert changes(found["sort"]) == ["call cubscope.torch.sort"]
    assert found["sort"]["advice"][0]["equals"] == "PyTorch"
    assert changes(found["topk"])[0].startswith("call cubscope.torch.topk")
    assert {"call cubscope.torch.argsort", "sort the keys as i8"} & set(changes(found["integers"]))
    assert changes(found["package"]) == ["reroute PyTorch's calls to cubscope"]
    assert changes(found["out"]) == []


def test_a_backward_pass_is_marked_and_gets_no_advice(sites_of):
    code = """
        table = torch.nn.Embedding(100, 2).cuda()
        x = torch.randint(100, (1 << 22,), device="cuda")
        for _ in range(9):
            table(x).sum().backward()
        x.cumsum(0)  # forward
    """
    found = sites_of("torch", code)
    assert {(site["api"], site["is_backward"]) for site in found["forward"]} == {
        ("torch.cumsum", None)
    }
    assert {(site["is_backward"], len(site["advice"])) for site in found[""]} == {(True, 0)}


def test_only_cupys_own_sorts_get_advice(sites_of):
    code = """
        x = cupy.arange(1 << 22, dtype="u4") * cupy.uint32(2654435761)
        for _ in range(9):
            cupy.sort(x)  # sort
            cupy.unique(x)  # unique
    """
    found = sites_of("cupy", code)
    assert [(site["api"], site["calls"], changes(site)) for site in found["sort"]] == [
        ("cupy.sort", 9, ["call cubscope.cupy.sort"])
    ]
    assert {(site["api"], len(site["advice"])) for site in found["unique"]} == {("cupy.unique", 0)}


def test_torch_profiler_is_no_success(profile, python):
    code = "import torch; x = torch.rand(1 << 20, device='cuda')\n"
    code += "with torch.profiler.profile(): x.sort(); torch.cuda.synchronize()\nx.sort()"
    run = profile(python("torch"), "-c", code, flags=OBSERVE)
    timed = sum(site["gpu_us"] > 0 for site in run.results["sites"])
    assert "another tool" in run.stderr if run.status == 2 else (run.status, timed) == (0, 2)
