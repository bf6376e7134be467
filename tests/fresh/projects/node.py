from fresh import lockfiles
from fresh.case import Case

USES_MS = "console.log(require('ms')('2 days'));\n"
TWO_DAYS = "172800000"
ADDON = """\
#include <napi.h>
static Napi::Object Init(Napi::Env env, Napi::Object exports) {
    exports.Set("answer", 6 * 7);
    return exports;
}
NODE_API_MODULE(shop, Init)
"""


def project(program=USES_MS, **fields):
    manifest = {
        "name": "shop",
        "version": "1.0.0",
        "private": True,
        "scripts": {"start": "node index.js"},
        "dependencies": {"ms": "2.1.3"},
    }
    return {"package.json": manifest | fields, "index.js": program}


CASES = [
    Case("npm", project(), "npm start", TWO_DAYS, generate=lockfiles.npm, in_ci=True),
    Case(
        "npm-addon",
        {
            **project(
                "console.log(require('./build/Release/shop.node').answer);\n",
                dependencies={"node-addon-api": "7.1.1"},
            ),
            "binding.gyp": {
                "targets": [
                    {
                        "target_name": "shop",
                        "sources": ["shop.cc"],
                        "include_dirs": ["node_modules/node-addon-api"],
                        "defines": ["NAPI_DISABLE_CPP_EXCEPTIONS"],
                    }
                ]
            },
            "shop.cc": ADDON,
        },
        "npm start",
        "42",
    ),
    Case(
        "pnpm",
        project(packageManager="pnpm@10.18.0"),
        "pnpm start",
        TWO_DAYS,
        generate=lockfiles.pnpm,
    ),
    Case("yarn-1", project(), "yarn start", TWO_DAYS, generate=lockfiles.yarn),
    Case("yarn-inexact-version", project(packageManager="yarn@1.0"), "yarn start", TWO_DAYS),
    Case(
        "mise-node-22",
        {
            **project(
                "console.log(new Set([require('ms')('1s')]).union(new Set([2])).size);\n",
                engines={"node": ">=22"},
            ),
            ".nvmrc": "22\n",
        },
        "npm start",
        "2",
        mise_has="node",
    ),
]
