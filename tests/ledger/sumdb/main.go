// Checks a ledger with Go's own packages for transparency logs. It reads a JSON Task on standard input.
package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type Task struct {
	Key, Prefix, Earlier, Latest string
	Consistency                  []tlog.Hash
	Proofs                       []string
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func open(text, key string) tlog.Tree {
	opened := must(note.Open([]byte(text), note.VerifierList(must(note.NewVerifier(key)))))
	lines := strings.Split(opened.Text, "\n")
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

type tiles struct{ prefix string }

func (tiles) Height() int                     { return 8 }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}

func (t tiles) ReadTiles(wanted []tlog.Tile) (found [][]byte, err error) {
	for _, tile := range wanted {
		// Go's paths name the height, and C2SP's do not.
		reply := must(http.Get(t.prefix + "/" + strings.Replace(tile.Path(), "tile/8/", "tile/", 1)))
		found = append(found, must(io.ReadAll(reply.Body)))
	}
	return found, nil
}

func main() {
	var task Task
	check(json.NewDecoder(os.Stdin).Decode(&task))
	earlier, latest := open(task.Earlier, task.Key), open(task.Latest, task.Key)
	check(tlog.CheckTree(task.Consistency, latest.N, latest.Hash, earlier.N, earlier.Hash))
	own := must(tlog.ProveTree(latest.N, earlier.N, tlog.TileHashReader(latest, tiles{task.Prefix})))
	check(tlog.CheckTree(own, latest.N, latest.Hash, earlier.N, earlier.Hash))

	for _, text := range task.Proofs {
		head, checkpoint, _ := strings.Cut(text, "\n\n")
		lines, tree := strings.Split(head, "\n"), open(checkpoint, task.Key)
		entry := must(base64.StdEncoding.DecodeString(strings.TrimPrefix(lines[1], "extra ")))
		index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
		var proof tlog.RecordProof
		for _, line := range lines[3:] {
			proof = append(proof, must(tlog.ParseHash(line)))
		}
		check(tlog.CheckRecord(proof, tree.N, tree.Hash, index, tlog.RecordHash(entry)))
	}
	fmt.Printf("%d to %d, and %d proofs\n", earlier.N, latest.N, len(task.Proofs))
}
