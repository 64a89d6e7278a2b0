"""What pyproject.toml cannot declare: the protoc step and the Cython extensions."""

import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from Cython.Build import cythonize
from grpc_tools import protoc
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

PACKAGE_FOLDERS = {
    "inarow": "protos/inarow",
    "inarow_core": "core/inarow_core",
    "inarow_service": "service/inarow_service",
    "inarow_client": "clients/python/inarow_client",
    "inarow_playground": "clients/web",
}
CORE = Path("core/inarow_core")
GENERATED_C = Path("build/cython")
# The .proto files with their comments, from which the server makes its OpenAPI file.
DESCRIPTORS = Path("service/inarow_service/transports/api.binpb")

# The bitboard kernel is compiled once for each board class (see lanes.h) and CPU build.
# inarow_core.boards.bitboard.builds picks among them at run time.
KERNEL = CORE / "boards" / "bitboard" / "kernels" / "drop.pyx"
BOARD_CLASSES = {
    "76": (76, 4),
    "64": (64, 4),
    "128": (128, 4),
    "64_any_line": (64, 0),
    "128_any_line": (128, 0),
}
CPU_BUILDS = {"portable": []}
if platform.machine().lower() in ("x86_64", "amd64"):
    CPU_BUILDS["avx2"] = ["-march=x86-64-v3"]
    CPU_BUILDS["avx512"] = ["-march=x86-64-v4", "-mavx512vpopcntdq"]
# Each build takes about half a minute, so someone who works on the kernel may ask for fewer.
if wanted := os.environ.get("INAROW_CPU_BUILDS"):
    CPU_BUILDS = {build: CPU_BUILDS[build] for build in wanted.split(",")}

DIRECTIVES = {"language_level": 3, "cdivision": True, "auto_pickle": False}


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    return Extension(
        name,
        [str(source)],
        include_dirs=[str(CORE)],
        depends=sorted(map(str, CORE.rglob("*.h"))),
        extra_compile_args=["-O3", "-g0", *flags],
    )


def kernel_extensions(translated: Extension) -> Iterator[Extension]:
    source = Path(translated.sources[0])
    for build, flags in CPU_BUILDS.items():
        for board, (size, line) in BOARD_CLASSES.items():
            # Each needs a C file of its own, or they would share an object file.
            copy = source.with_name(f"{source.stem}_{build}_{board}.c")
            copy.write_bytes(source.read_bytes())
            name = f"inarow_core.boards.bitboard.kernels.{build}_{board}.{source.stem}"
            yield extension(name, copy, [*flags, f"-DINAROW_BOARD={size}", f"-DINAROW_LINE={line}"])


def core_extensions() -> list[Extension]:
    sources = sorted(CORE.rglob("*.pyx"))
    if not sources:
        raise SystemExit(f"no Cython sources under {CORE}: this source tree is incomplete")
    names = [".".join(source.relative_to("core").with_suffix("").parts) for source in sources]
    translated = cythonize(
        [extension(name, source, []) for name, source in zip(names, sources, strict=True)],
        build_dir=str(GENERATED_C),
        include_path=["core"],
        compiler_directives=DIRECTIVES,
        quiet=True,
    )
    extensions = []
    for source, module in zip(sources, translated, strict=True):
        extensions += kernel_extensions(module) if source == KERNEL else [module]
    return extensions


def generate_stubs() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # An isolated build has no reliable path to the plugins' own scripts.
        plugins = []
        for plugin, entry in (("mypy", "main"), ("mypy_grpc", "grpc")):
            script = Path(scratch, plugin)
            code = f"from mypy_protobuf.main import {entry}; {entry}()"
            script.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{code}"\n')
            script.chmod(0o755)
            plugins += [f"--plugin=protoc-gen-{plugin}={script}", f"--{plugin}_out=quiet:protos"]
        arguments = [
            "protoc",
            "-Iprotos",
            f"-I{files('grpc_tools') / '_proto'}",
            "--python_out=protos",
            "--grpc_python_out=protos",
            f"--descriptor_set_out={DESCRIPTORS}",
            "--include_source_info",
            *plugins,
            *sorted(map(str, Path("protos").rglob("*.proto"))),
        ]
        if protoc.main(arguments) != 0:
            # An editable install swallows any other exception and reports success.
            raise SystemExit("protoc failed")


class BuildExtensions(build_ext):
    def copy_extensions_to_source(self) -> None:
        # The kernels' folders hold nothing but build output, so a fresh clone lacks them.
        for module in self.extensions:
            Path("core", *module.name.split(".")[:-1]).mkdir(exist_ok=True)
        super().copy_extensions_to_source()


class BuildWithStubs(build_py):
    def run(self) -> None:
        generate_stubs()
        super().run()


setup(
    packages=[
        *PACKAGE_FOLDERS,
        *(f"{name}.{sub}" for name, at in PACKAGE_FOLDERS.items() for sub in find_packages(at)),
    ],
    package_dir=PACKAGE_FOLDERS,
    package_data={
        "": [
            "py.typed",
            "*.pyi",
            "*.proto",
            "*.bin",
            "*.binpb",
            "*.book",
            "*.json",
            "*.sql",
            "static/**/*",
        ]
    },
    include_package_data=False,
    ext_modules=core_extensions(),
    cmdclass={"build_py": BuildWithStubs, "build_ext": BuildExtensions},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
