"""Reads the public device calls out of a CUB's headers, and writes a program that asks of each
whether the checked class takes it."""

import re
from dataclasses import dataclass
from pathlib import Path

# The first rule that fits a parameter, as its declaration reads, gives its argument.
ARGUMENTS = [
    (r"d_temp_storage$", "void*"),
    (r"temp_storage_bytes$", "std::size_t&"),
    (r"\bstream$", "cudaStream_t"),
    (r"\benv$", "Environment"),
    (r"debug_synchronous$", "bool"),
    (r"DoubleBuffer", "cub::DoubleBuffer<int>&"),
    (r"FutureValue", "cub::FutureValue<int>"),
    (r"deferred", "Deferred"),
    (r"tuple<", "cuda::std::tuple<int*, int*>"),
    (r"array<const LevelT", "cuda::std::array<const int*, 2>"),
    (r"array<CounterT", "cuda::std::array<int*, 2>"),
    (r"array<", "cuda::std::array<int, 2>"),
    (r"\*( ?const)? ?d_\w+\[", "int**"),
    (r"\[", "int*"),
    (r"(op|predicate|generator|decomposer)$", "Functor"),
    (r"\b(input_it|output_it|\w+_buffer_it)$", "int**"),
    (r"\b(d_\w+|\w*_(in\d?|out)|first|last|input|output|(buffer_)?sizes)$", "int*"),
    (r"row_stride_bytes$", "std::size_t"),
    (r"\b(num_\w+|k|shape|segment_size|\w+_bit|\w+_level|init\w*|value)$", "int"),
]

PRELUDE = """\
#include <cuda/std/array>
#include <cuda/std/tuple>
#include <cstdio>
struct Functor { template <class... T> __host__ __device__ int operator()(T...) const; };
struct Environment { operator cudaStream_t() const; };
#if CUB_VERSION >= 300500
using Deferred = decltype(cuda::args::deferred(std::declval<int*>()));
#endif
"""


@dataclass
class Overload:
    api: str
    parameters: list[str]
    optional: int

    def __str__(self):
        return f"{self.api}({', '.join(self.parameters)})"

    def arguments(self):
        return [
            next(argument for pattern, argument in ARGUMENTS if re.search(pattern, parameter))
            for parameter in self.parameters
        ]


def split_parameters(text):
    """From the opening bracket on."""
    parameters, depth = [""], 0
    for character in text:
        depth += (character in "(<{") - (character in ")>}")
        if depth == 0:
            return [" ".join(parameter.strip("( \n").split()) for parameter in parameters]
        if character == "," and depth == 1:
            parameters.append("")
        else:
            parameters[-1] += character
    raise ValueError(text[:200])


def overloads_in(header: Path):
    source = re.sub(r"/\*.*?\*/|//[^\n]*", "", header.read_text(), flags=re.S)
    marks = r"\b(public|private):|\b(struct|class) (Device\w+)\s*\{"
    marks += r"|\bstatic\b([^;{}=]*?)\b([A-Z]\w+)\s*\("
    owner, is_public = None, False
    for mark in re.finditer(marks, source):
        access, kind, name, result, function = mark.groups()
        if access or kind:
            owner, is_public = name or owner, access == "public" or kind == "struct"
        elif owner and is_public and re.search("cudaError_t|auto", result):
            declared = split_parameters(source[mark.end() - 1 :])
            parameters = [parameter.split(" =")[0] for parameter in declared]
            yield Overload(f"{owner}::{function}", parameters, sum("=" in one for one in declared))


def program_for(headers, overloads):
    """It prints the number of each overload that does not take a call, or the caller's place."""
    lines = [f"#include <cub/device/{header.name}>" for header in headers] + [PRELUDE]
    tests = []
    for number, overload in enumerate(overloads):
        channels = "<3, 2>" if "Multi" in overload.api else ""
        call = f"cub::{overload.api}{channels}(std::declval<T>()...)"
        lines.append(f"template <class... T> using Call{number} = decltype({call});")
        arguments = overload.arguments()
        forms = [
            arguments[: len(arguments) - left_out] for left_out in range(overload.optional + 1)
        ]
        if "Environment" not in arguments and "cudaStream_t" not in arguments:
            arguments = [*arguments, "cudaStream_t"]
        if "void*" in arguments and "bool" not in arguments:
            arguments = [*arguments, "CUBSCOPE_IN_CUB_2(bool, ) SourceLocation"]
        else:
            arguments = [*arguments, "SourceLocation"]
        takes = " && ".join(f"has<Call{number}, {', '.join(form)}>" for form in [*forms, arguments])
        tests.append(f'  if (!({takes})) std::puts("{number}");')
    lines += [
        "using cubscope::checked::has, cubscope::checked::SourceLocation;",
        "int main() {",
        *tests,
        "}",
    ]
    return "\n".join(lines)
