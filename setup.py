"""Builds the kernels: one source, compiled for each instruction set that the target may have."""

import os
import sysconfig
from glob import glob

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Without fused multiply-adds every processor rounds alike. Neither errno nor traps change a value.
FLAGS = ["-O3", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
X86 = "x86_64" in os.environ.get("ARCHFLAGS", sysconfig.get_platform())
INSTRUCTION_SETS = {"baseline": []}
if X86:
    INSTRUCTION_SETS["avx2"] = ["-mavx2"]
    INSTRUCTION_SETS["avx512"] = ["-mavx512bw", "-mavx512vl", "-mavx512dq", "-mprefer-vector-width=512"]


class BuildKernels(build_ext):
    def build_extension(self, extension):
        for name, flags in INSTRUCTION_SETS.items():
            extension.extra_objects += self.compiler.compile(
                ["cext/table.c"],
                output_dir=os.path.join(self.build_temp, name),
                macros=[("TABLE", f"kernels_{name}")],
                extra_postargs=[*FLAGS, "-fno-wrapv", *flags],
            )
        super().build_extension(extension)


setup(
    cmdclass={"build_ext": BuildKernels},
    ext_modules=[
        Extension(
            "hogtrack._kernels",
            ["cext/_kernels.pyx", "cext/dispatch.c"],
            include_dirs=["cext"],
            depends=sorted(set(glob("cext/*.*")) - {"cext/_kernels.c"}),
            define_macros=[("HOGTRACK_X86", "1")] if X86 else [],
            extra_compile_args=FLAGS,
        )
    ],
)
