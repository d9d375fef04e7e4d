package ci

import (
	"crypto/sha256"
	"encoding/hex"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/mfcheck/mfcheck/files/jsonfile"
)

// Version names the running program's source: its module version, if it was
// built from a clean commit, and otherwise with a hash of the executable.
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || !strings.HasPrefix(info.Main.Version, "v") {
		return "devel-" + executableHash()
	}
	replaced := slices.ContainsFunc(info.Deps, func(m *debug.Module) bool { return m.Replace != nil })
	if replaced || strings.HasSuffix(info.Main.Version, "+dirty") {
		return info.Main.Version + "-" + executableHash()
	}
	return info.Main.Version
}

// executableHash is empty if the executable cannot be read. Nothing is resumed then.
// It is a checksum, since every campaign computes it and SHA-256 would double the time to start.
var executableHash = sync.OnceValue(func() string {
	path, _ := os.Executable() // an empty path does not open
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
})

// hashJSON names a value by its JSON.
func hashJSON(value any) string {
	data, err := jsonfile.Marshal(value)
	if err != nil {
		panic("ci: a claim's definition is not JSON: " + err.Error())
	}
	const hashBytes = 8
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:hashBytes])
}
