import multiprocessing

import shop


def lookup() -> str:
    """Read the ledger."""
    with multiprocessing.get_context("forkserver").Pool(1) as pool:
        return pool.apply(shop.read_ledger)


if __name__ == "__main__":
    from langchain_core.tools import tool

    print(tool(lookup).invoke({}), lookup(), tool(lookup).invoke({}), sep="\n")
