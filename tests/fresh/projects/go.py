from fresh import lockfiles
from fresh.case import Case

PCAP = """\
package main

import (
	"fmt"

	"github.com/google/gopacket/pcap"
)

func main() { fmt.Println(pcap.DatalinkValToName(1)) }
"""
SQLITE = """\
package main

// #cgo pkg-config: sqlite3
// #include <sqlite3.h>
import "C"
import "fmt"

func main() { fmt.Println(C.GoString(C.sqlite3_errstr(C.SQLITE_BUSY))) }
"""
ITERATORS = """\
package main

import (
	"fmt"
	"strings"

	"github.com/google/uuid"
)

func main() {
	for part := range strings.SplitSeq(uuid.NameSpaceDNS.String(), "-") {
		fmt.Println(part)
	}
}
"""


def module(program, go="1.19", requires=None):
    text = f"module shop\n\ngo {go}\n" + (f"\nrequire {requires}\n" if requires else "")
    return {"go.mod": text, "main.go": program}


CASES = [
    Case(
        "go-pcap",
        module(PCAP, requires="github.com/google/gopacket v1.1.19"),
        "go build && ./shop",
        "EN10MB",
        generate=lockfiles.go,
    ),
    Case("go-cgo-sqlite", module(SQLITE), "go build && ./shop", "database is locked"),
    Case(
        "mise-go-1.24",
        module(ITERATORS, go="1.24.0", requires="github.com/google/uuid v1.6.0"),
        "go build && ./shop",
        "6ba7b810",
        generate=lockfiles.go,
        mise_has="go",
    ),
]
