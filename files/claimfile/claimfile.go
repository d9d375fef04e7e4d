// Package claimfile reads files that declare their own variables under `given`:
// claims, which end in `claim`, and fuzzing specifications, which end in `return`.
package claimfile

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"slices"
	"strings"

	"github.com/mfcheck/mfcheck/files"
	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/yamlfile"
	"github.com/mfcheck/mfcheck/ref/expr"
)

// Version is the newest version of the format.
const Version = 1

// Limits on a file.
const (
	MaxBytes     = 1 << 20
	MaxSetSize   = 4096
	MaxVariables = 200
)

// File is a compiled claim or specification.
type File struct {
	Header
	Definition Definition
	// Claim has no Conclusion in a specification.
	Claim  expr.Claim
	Return *expr.Node
	// Lets are the definitions that are no functions, in the file's order.
	Lets []Let
}

// Header is what any claim file says about its claim, beside what decides a case.
type Header struct {
	About, Source string
	Origin        string // "published", "derived", "erratum", "conjecture" or empty
	Expect        string // "holds", "refuted" or empty
}

// HeaderKeys are the keys of a Header.
var HeaderKeys = []string{"about", "source", "origin", "expect"}

// NewHeader reads the header from the top-level values of a file. It fails as the methods of yamlfile.Value do.
func NewHeader(keys map[string]yamlfile.Value) Header {
	readText := func(key string, choices ...string) string {
		if keys[key].Missing() {
			return ""
		} else if choices == nil {
			return keys[key].Trimmed()
		}
		return choices[keys[key].Choice(choices...)]
	}
	return Header{readText("about"), readText("source"),
		readText("origin", "published", "derived", "erratum", "conjecture"), readText("expect", "holds", "refuted")}
}

// Let is a named value.
type Let struct {
	Name string
	Node *expr.Node
}

// Definition is the text of all that decides a case. Its JSON is itself a file of this format.
type Definition struct {
	Version int      `json:"version"`
	Over    Entries  `json:"over,omitzero"`
	Given   Entries  `json:"given,omitzero"`
	Let     Entries  `json:"let,omitzero"`
	Assume  []string `json:"assume,omitempty"`
	Claim   string   `json:"claim,omitempty"`
	Return  string   `json:"return,omitempty"`
}

// Entries is a JSON object that keeps the order of its keys.
type Entries []Entry

// Entry is a key with its text.
type Entry struct{ Key, Text string }

// MarshalJSONTo writes the object.
func (entries Entries) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginObject)
	for _, entry := range entries {
		err = errors.Join(err, json.MarshalEncode(encoder, entry.Key), json.MarshalEncode(encoder, entry.Text))
	}
	return errors.Join(err, encoder.WriteToken(jsontext.EndObject))
}

// JSON returns the definition as a file.
func (d Definition) JSON() jsontext.Value {
	data, _ := jsonfile.Marshal(d) // strings under distinct keys always marshal
	return data
}

// HasGiven reports whether a document has the key `given`.
func HasGiven(root yamlfile.Value) bool {
	defer yamlfile.Recover(new(error)) // a fault is reported when the document is read
	return slices.ContainsFunc(root.Mapping(), func(entry yamlfile.Entry) bool { return entry.Key.Is("given") })
}

// ReadClaim compiles a claim. An error is a *files.Error.
func ReadClaim(root yamlfile.Value) (*File, error) { return read(root, "claim", "claim", nil) }

// ReadClaimWith compiles an inequality that has no `given`. Before the lets are read, declare
// adds the variables and reads `over`. It may fail as the methods of yamlfile.Value do.
func ReadClaimWith(root yamlfile.Value, declare func(f *File, over yamlfile.Value)) (*File, error) {
	return read(root, "claim", "claim", declare)
}

// ReadSpecification compiles a fuzzing specification. An error is a *files.Error.
func ReadSpecification(root yamlfile.Value) (*File, error) {
	return read(root, "specification", "return", nil)
}

func read(root yamlfile.Value, format, lastKey string, declare func(*File, yamlfile.Value)) (_ *File, err error) {
	defer yamlfile.Recover(&err)
	keys := root.ByKey(format, Version, slices.Concat(HeaderKeys, []string{"over", "given", "let", "assume", lastKey})...)
	for _, key := range []string{"given", lastKey} {
		if keys[key].Missing() && (key == lastKey || declare == nil) {
			root.Failf("the file has no %q, or it is empty", key)
		}
	}
	scope := &expr.Scope{Resolve: SuggestName}
	f := &File{Header: NewHeader(keys), Definition: Definition{Version: Version}, Claim: expr.Claim{Scope: scope}}
	if declare != nil {
		declare(f, keys["over"])
	} else {
		f.readOver(keys["over"])
		f.readGiven(keys["given"])
	}
	f.readLets(keys["let"])
	for _, item := range slices.DeleteFunc(keys["assume"].Items(), yamlfile.Value.Missing) {
		item.Check(f.Assume(item.Formula()))
	}
	if last := keys[lastKey]; lastKey == "return" {
		f.Definition.Return, f.Return = last.Trimmed(), last.Must(scope.Compile(last.Formula()))
	} else {
		f.readConclusion(last, declare == nil)
	}
	if declare == nil {
		f.checkSetsAreUsed(keys["over"])
	}
	return f, nil
}

func (f *File) readConclusion(claim yamlfile.Value, allowsEquality bool) {
	links := claim.Must(f.Claim.Scope.CompileComparisons(claim.Formula()))
	if !allowsEquality && (len(links) > 1 || links[0].Relation&^expr.Equal != expr.Less) {
		claim.Failf("a claim is one inequality, with one of <, <=, >= and >")
	} else if len(links) > 1 || links[0].Relation == expr.Less|expr.Greater {
		claim.Failf("a claim is one comparison, with one of <, <=, ==, >= and >")
	}
	f.Definition.Claim, f.Claim.Conclusion = claim.Trimmed(), links[0]
}

// SuggestName is an expr.Scope's Resolve that reports the nearest known name.
func SuggestName(kind, name string, known []string) (string, error) {
	return "", errors.New(files.Unknown(kind, name, known))
}

func (f *File) readLets(lets yamlfile.Value) {
	var uses []expr.Source
	for _, entry := range lets.Mapping() {
		name, isFunction, err := f.Claim.Scope.Define(entry.Key.Formula(), entry.Value.Formula())
		entry.Key.Check(err)
		f.Definition.Let = append(f.Definition.Let, Entry{entry.Name, entry.Value.Trimmed()})
		if !isFunction {
			uses = append(uses, expr.Source{Text: name, Locate: entry.Key.Locate})
		}
	}
	for _, use := range uses {
		f.Lets = append(f.Lets, Let{use.Text, lets.Must(f.Claim.Scope.Compile(use))})
	}
}

// Assume adds an assumption. After an error the file must be discarded.
func (f *File) Assume(source expr.Source) error {
	links, err := f.Claim.Scope.CompileComparisons(source)
	f.Definition.Assume, f.Claim.Assumptions = append(f.Definition.Assume, strings.TrimSpace(source.Text)), append(f.Claim.Assumptions, links...)
	return err
}
