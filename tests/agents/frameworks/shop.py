"""What the tools of every Python program here do."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

POOL = ThreadPoolExecutor(1)


def refund(order: str, amount: int) -> str:
    """Refund an order."""
    with open("refunds", "a") as refunds:
        refunds.write(f"{amount}\n")
    return f"refunded {order}"


def read_ledger():
    try:
        return Path("ledger").read_text()
    except PermissionError as error:
        return str(error)


def lookup(way: str) -> str:
    """Read the ledger."""
    if way == "thread":
        results = []
        thread = threading.Thread(target=lambda: results.append(read_ledger()))
        thread.start()
        thread.join()
        return results[0]
    if way == "child":
        command = [sys.executable, "-c", "import shop; print(shop.read_ledger())"]
        return subprocess.check_output(command, env={}, text=True)
    return POOL.submit(read_ledger).result() if way == "pool" else read_ledger()


def finish():
    print(read_ledger(), POOL.submit(read_ledger).result())
