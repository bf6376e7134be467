/* Written for the releases of November 2025, by their wheels for Linux on x86-64. A later Python
 * is taken to need no later release than the last one named, so a stale row only says less. */
#include "catalog/dependencies/pypi.h"

/* clang-format off */
const PypiReleases pypi_releases[] = {
    /* Numbers and pictures. */
    {"numpy", "3.9=1.19.3 3.10=1.21.2 3.11=1.23.2 3.12=1.26.0 3.13=2.1.0 3.14=2.3.2",
     "3.9=1.25 3.10=2.1 3.11=2.3"},
    {"scipy", "3.9=1.5.4 3.10=1.7.2 3.11=1.9.2 3.12=1.11.2 3.13=1.14.1 3.14=1.16.1",
     "3.9=1.11 3.10=1.14 3.11=1.16"},
    {"pandas", "3.9=1.1.3 3.10=1.3.3 3.11=1.5.0 3.12=2.1.1 3.13=2.2.3 3.14=2.3.3",
     "3.9=2.1 3.11=3.0"},
    {"scikit-learn", "3.9=0.24.0 3.10=1.0.1 3.11=1.1.3 3.12=1.3.1 3.13=1.5.2 3.14=1.7.2",
     "3.9=1.4 3.10=1.7 3.11=1.8"},
    {"matplotlib", "3.9=3.3.3 3.10=3.5.0 3.11=3.6.0 3.12=3.7.3 3.13=3.9.2 3.14=3.10.5",
     "3.9=3.8 3.10=3.10"},
    {"pillow", "3.9=8.0.0 3.10=8.3.2 3.11=9.2.0 3.12=10.0.0 3.13=10.4.0 3.14=11.3.0",
     "3.9=11.0 3.10=12.0"},
    {"pyarrow", "3.9=3.0.0 3.10=6.0.0 3.11=10.0.1 3.12=14.0.0 3.13=18.0.0 3.14=22.0.0",
     "3.9=18.0 3.10=22.0"},
    {"h5py", "3.9=3.1.0 3.10=3.6.0 3.11=3.8.0 3.12=3.10.0 3.13=3.12.0 3.14=3.15.0"},
    {"numba", "3.9=0.53 3.10=0.55 3.11=0.57 3.12=0.59 3.13=0.61 3.14=0.63", "3.10=0.61"},
    {"opencv-python", "3.9=4.4.0.46 3.10=4.5.4"},
    {"opencv-contrib-python", "3.9=4.4.0.46 3.10=4.5.4"},
    {"scikit-image", "3.10=0.19.0 3.11=0.20.0 3.12=0.22.0 3.13=0.24.0"},
    {"statsmodels", "3.10=0.13.0 3.11=0.13.3 3.12=0.14.0 3.13=0.14.3"},
    {"kiwisolver", "3.10=1.3.2 3.11=1.4.4 3.12=1.4.5 3.13=1.4.6"},
    {"shapely", "3.10=1.8.0 3.11=1.8.5 3.12=2.0.2 3.13=2.0.6"},
    {"pyproj", "3.10=3.2.0 3.11=3.4.0 3.12=3.6.1 3.13=3.7.0"},
    {"fiona", "3.10=1.8.21 3.11=1.8.22 3.12=1.9.5 3.13=1.10.1"},
    {"rasterio", "3.10=1.2.10 3.11=1.3.3 3.12=1.3.9 3.13=1.3.11"},
    {"netcdf4", "3.10=1.5.8 3.11=1.6.1 3.12=1.6.5 3.13=1.7.1"},
    {"pygame", "3.10=2.0.2 3.11=2.1.3 3.12=2.5.1 3.13=2.6.1"},
    {"av", "3.10=8.1.0 3.11=10.0.0 3.12=11.0.0 3.13=13.0.0"},
    {"pikepdf", "3.10=3.0.0 3.11=6.0.0 3.12=8.3.0 3.13=9.2.0"},
    {"tesserocr", "3.0=2.6.1 3.13=2.7.1", .systems = "linux macos"},

    /* Machine learning. */
    {"torch", "3.9=1.7.1 3.10=1.11.0 3.11=1.13.0 3.12=2.2.0 3.13=2.5.0 3.14=2.9.0",
     "3.9=2.5 3.10=2.9", .has_no_source = true},
    {"torchvision", "3.9=0.8.2 3.10=0.12.0 3.11=0.15.0 3.12=0.17.0 3.13=0.21.0 3.14=0.24.0",
     .has_no_source = true},
    {"torchaudio", "3.9=0.7.2 3.10=0.11.0 3.11=2.0.0 3.12=2.2.0 3.13=2.6.0 3.14=2.9.0",
     .has_no_source = true},
    {"tensorflow", "3.8=2.2.0 3.9=2.5.0 3.10=2.8.0 3.11=2.12.0 3.12=2.16.0 3.13=2.20.0",
     .has_no_source = true},
    {"onnxruntime", "3.10=1.12.0 3.11=1.15.0 3.12=1.17.0 3.13=1.20.0", .has_no_source = true},
    {"tokenizers", "3.10=0.11.0 3.11=0.13.2 3.12=0.14.1 3.13=0.20.2"},
    {"tiktoken", "3.12=0.5.2 3.13=0.8.0 3.14=0.12.0"},
    {"sentencepiece", "3.10=0.1.96 3.11=0.1.98 3.12=0.2.0 3.13=0.2.1"},

    /* Servers and their drivers. */
    {"psycopg2-binary", "3.9=2.8.6 3.10=2.9.1 3.11=2.9.5 3.12=2.9.9 3.13=2.9.10 3.14=2.9.11"},
    {"asyncpg", "3.10=0.24.0 3.11=0.27.0 3.12=0.29.0 3.13=0.30.0 3.14=0.31.0"},
    {"lxml", "3.9=4.5.2 3.10=4.6.3 3.11=4.9.0 3.12=4.9.3 3.13=5.3.0 3.14=6.0.1"},
    {"grpcio", "3.9=1.33.2 3.10=1.41.0 3.11=1.49.1 3.12=1.59.0 3.13=1.66.2 3.14=1.75.1"},
    {"pydantic-core", "3.13=2.20.0 3.14=2.35.0"},
    {"greenlet", "3.9=0.4.17 3.10=1.1.0 3.11=1.1.3 3.12=3.0.0 3.13=3.1.0 3.14=3.2.2"},
    {"gevent", "3.9=20.9.0 3.10=21.8.0 3.11=22.8.0 3.12=23.7.0 3.13=24.10.1 3.14=25.8.1"},
    {"aiohttp", "3.9=3.7.0 3.10=3.8.0 3.11=3.8.2 3.12=3.9.0 3.13=3.10.2 3.14=3.13.0"},
    {"cffi", "3.9=1.14.1 3.10=1.14.6 3.11=1.15.1 3.12=1.16.0 3.13=1.17.0 3.14=2.0.0"},
    {"uvloop", "3.10=0.16.0 3.11=0.17.0 3.12=0.18.0 3.13=0.21.0 3.14=0.22.0",
     .systems = "linux macos"},
    {"pymssql", "3.10=2.2.3 3.11=2.2.6 3.12=2.2.8 3.13=2.3.1"},
    {"confluent-kafka", "3.10=1.8.2 3.11=2.0.2 3.12=2.3.0 3.13=2.6.0"},
    {"xmlsec", "3.0=1.3.14 3.13=1.3.15"},
    {"pygit2", "3.10=1.7.0 3.11=1.10.1 3.12=1.13.0 3.13=1.16.0"},
    {"pyzmq", "3.10=22.2.0 3.11=23.2.1 3.12=25.1.1 3.13=26.1.0"},
    {"httptools", "3.10=0.3.0 3.11=0.5.0 3.12=0.6.1 3.13=0.6.2"},
    {"multidict", "3.10=5.2.0 3.11=6.0.3 3.12=6.0.5 3.13=6.1.0"},
    {"yarl", "3.10=1.7.0 3.11=1.8.2 3.12=1.9.3 3.13=1.9.5"},
    {"frozenlist", "3.10=1.2.0 3.11=1.3.3 3.12=1.4.1 3.13=1.5.0"},
    {"regex", "3.10=2021.8.21 3.11=2022.9.11 3.12=2023.8.8 3.13=2024.9.11"},
    {"typed-ast", "3.10=1.5.0 3.11=1.5.5"},
    {"psutil", "3.0=5.8.0 3.10=5.9.0 3.11=5.9.4"},
    {"pycurl", "3.0=7.45.3 3.13=7.45.4 3.14=7.45.7"},
    {"pyodbc", "3.0=4.0.34 3.11=4.0.35 3.12=5.0.0 3.13=5.2.0 3.14=5.3.0"},

    /* Their extension modules are only for speed. */
    {"pyyaml", .does_without_compiler = true},
    {"markupsafe", .does_without_compiler = true},
    {"sqlalchemy", .does_without_compiler = true},
    {"simplejson", .does_without_compiler = true},
    {"wrapt", .does_without_compiler = true},
    {"coverage", .does_without_compiler = true},
    {"msgpack", .does_without_compiler = true},
    {"tornado", .does_without_compiler = true},
    {"zope-interface", .does_without_compiler = true},
    {"lazy-object-proxy", .does_without_compiler = true},

    /* `pip freeze` writes these without a marker. */
    {"pywin32", .systems = "windows", .has_no_source = true},
    {"pypiwin32", .systems = "windows", .has_no_source = true},
    {"windows-curses", .systems = "windows", .has_no_source = true},
    {"pyobjc", .systems = "macos", .has_no_source = true},
    {"pyobjc-core", .systems = "macos", .has_no_source = true},
    {"tensorflow-macos", .systems = "macos", .has_no_source = true},
    {"tensorflow-metal", .systems = "macos", .has_no_source = true},
    {"triton", .systems = "linux", .has_no_source = true},

    /* In Python alone. */
    {"django", .floors = "3.8=4.0 3.10=5.0 3.12=6.0"},
    {"flask", .floors = "3.9=3.1"},
    {"click", .floors = "3.10=8.2"},
    {"ipython", .floors = "3.9=8.13 3.10=8.19 3.11=9.0"},
    {"sphinx", .floors = "3.9=7.2 3.10=8.0 3.11=8.2 3.12=9.1"},
    {"pytest", .floors = "3.9=8.4 3.10=9.0"},
    {"networkx", .floors = "3.9=3.2 3.10=3.3 3.11=3.5"},
    {"jax", .floors = "3.10=0.4.31 3.11=0.7"},
    {"wagtail", .floors = "3.9=6.3 3.10=7.2"},
    {"gradio", .floors = "3.10=5.0"},
    {"langchain", .floors = "3.9=0.3 3.10=1.0"},
    {"ansible-core", .floors = "3.10=2.16 3.11=2.18 3.12=2.20"},
    {"homeassistant", .floors = "3.11=2023.8 3.12=2024.4 3.13=2025.2"},
    {"audioop-lts", .floors = "3.13=0"},
    {0},
};

const PypiClash pypi_clashes[] = {
    {"numpy", NULL, "1.26", "<3.12"},   /* it builds with distutils */
    {"scipy", "1.6", "1.7.2", "<3.10"}, /* these and numba's refuse a later Python */
    {"scipy", "1.7.2", "1.8", "<3.11"},
    {"scipy", "1.8", "1.11", "<3.12"},
    {"numba", "0.55", "0.57", "<3.11"},
    {"numba", "0.57", "0.59", "<3.12"},
    {"numba", "0.59", "0.61", "<3.13"},
    {"pyyaml", "5.4", "6.0", "<3.10"}, /* Cython 3 breaks their build */
    {"pyyaml", "6.0", "6.0.1", "<3.12"},
    {"greenlet", NULL, "1.1.3", "<3.11"}, /* it reaches into the interpreter's frames */
    {"greenlet", "1.1.3", "2.0", "<3.12"},
    {"greenlet", "2.0", "3.1", "<3.13"},

    /* These install, and then use what Python has dropped. */
    {"django", NULL, "1.11", "<3.8"},
    {"django", "1.11", "2.1", "<3.10"},
    {"django", "2.1", "4.1", "<3.13"},
    {"urllib3", NULL, "1.23", "<3.10"},
    {"urllib3", "1.23", "1.26.5", "<3.12"},
    {"six", NULL, "1.16", "<3.12"},
    {0},
};

const PipenvCeiling pipenv_ceilings[] = {
    {"<3.8", "<2023.10.4"}, {"<3.9", "<2025"}, {"<3.11", "<2026"}, {0},
};
/* clang-format on */
