"""What this CPU and its operating system can run."""


cdef extern from *:
    """
    #if defined(__x86_64__)
    #define cpu_has(feature) __builtin_cpu_supports(feature)
    #define inarow_has_avx2() (cpu_has("avx2") && cpu_has("bmi") && cpu_has("bmi2") \
        && cpu_has("fma"))
    #define inarow_has_avx512() (cpu_has("avx512f") && cpu_has("avx512vl") && cpu_has("avx512bw") \\
        && cpu_has("avx512dq") && cpu_has("avx512cd") && cpu_has("avx512vpopcntdq"))
    #else
    #define inarow_has_avx2() 0
    #define inarow_has_avx512() 0
    #endif
    """
    bint inarow_has_avx2()
    bint inarow_has_avx512()


def supported_builds() -> list[str]:
    """The slowest first."""
    builds = ["portable"]
    if inarow_has_avx2():
        builds.append("avx2")
        if inarow_has_avx512():
            builds.append("avx512")
    return builds
