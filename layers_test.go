package mfcheck_test

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const modulePrefix = "github.com/mfcheck/mfcheck/"

// layers is the order of docs/dev/development.md: a package imports only its own
// layer and earlier ones. It belongs to the layer with the longest prefix of its path.
var layers = [][]string{
	{"ref", "internal"},
	{"files", "internal/chart", "internal/powersums", "examples"},
	{"check"},
	{"generators", "internal/inequality", "internal/search"},
	{"bounds"},
	{"study"},
	{"learn"},
	{"train"},
	{"theorems"},
	{"fuzz"},
	{"ci"},
	{"cmd", "scripts"},
}

// corePackages have the definitions. They import only each other and the standard library.
var corePackages = []string{"ref", "ref/exact", "ref/expr"}

// goPackage describes a package of this module, without its tests.
type goPackage struct {
	isCommand bool
	// imports has the packages of this module, without modulePrefix, and external the others.
	imports, external []string
	lineCount         int
}

// loadPackages returns the packages by their path without modulePrefix.
func loadPackages(t *testing.T) map[string]goPackage {
	t.Helper()
	const format = `{{.ImportPath}};{{.Name}};{{join .Imports " "}};{{join .GoFiles " "}}`
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", format, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]goPackage{}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(line, ";")
		name, p := strings.TrimPrefix(fields[0], modulePrefix), goPackage{isCommand: fields[1] == "main"}
		for imported := range strings.FieldsSeq(fields[2]) {
			if relative, ok := strings.CutPrefix(imported, modulePrefix); ok {
				p.imports = append(p.imports, relative)
			} else {
				p.external = append(p.external, imported)
			}
		}
		for file := range strings.FieldsSeq(fields[3]) {
			source, err := os.ReadFile(path.Join(name, file))
			if err != nil {
				t.Fatal(err)
			}
			p.lineCount += bytes.Count(source, []byte("\n"))
		}
		if p.lineCount > 0 {
			packages[name] = p
		}
	}
	return packages
}

// findLayer returns -1 for a package that has no layer.
func findLayer(name string) int {
	for prefix := name; prefix != "."; prefix = path.Dir(prefix) {
		if index := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, prefix) }); index >= 0 {
			return index
		}
	}
	return -1
}

func TestImportsPointOneWay(t *testing.T) {
	for name, p := range loadPackages(t) {
		layer := findLayer(name)
		if layer < 0 {
			t.Errorf("%s has no layer", name)
		}
		for _, imported := range p.imports {
			if findLayer(imported) > layer && !p.isCommand {
				t.Errorf("%s imports %s, of a later layer", name, imported)
			}
		}
		for _, imported := range p.external {
			if layer == 0 && (imported == "testing" || imported == "pgregory.net/rapid") {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

func TestCoreIsSmallAndImportsNothingElse(t *testing.T) {
	const maxLineCount = 4000 // what a reader audits in an hour
	packages, lineCount := loadPackages(t), 0
	for _, name := range corePackages {
		lineCount += packages[name].lineCount
		for _, imported := range slices.Concat(packages[name].imports, packages[name].external) {
			domain, _, _ := strings.Cut(imported, "/")
			isStandard := !strings.Contains(domain, ".") && !slices.Contains(packages[name].imports, imported)
			if !isStandard && !slices.Contains(corePackages, imported) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
	if lineCount > maxLineCount {
		t.Errorf("the core has %d lines, more than %d", lineCount, maxLineCount)
	}
}
