"""Compiles the two Cython modules of the training, in place and for this machine."""

from Cython.Build import cythonize
from setuptools import Distribution, Extension

if __name__ == "__main__":
    extensions = cythonize(
        Extension("*", ["tuning/gomoku/*.pyx"], include_dirs=["core/inarow_core", "tuning/gomoku"]),
        build_dir="build/cython",
        include_path=["core", "."],
        compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
    )
    distribution = Distribution({"ext_modules": extensions, "packages": []})
    distribution.get_command_obj("build_ext").inplace = True
    distribution.run_command("build_ext")
