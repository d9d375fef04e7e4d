package yamlfile_test

import (
	"strings"
	"testing"

	"github.com/mfcheck/mfcheck/files/yamlfile"
)

// flatten returns the entries of a document as "key=text ...".
func flatten(document string) (text string, err error) {
	defer yamlfile.Recover(&err)
	root, err := yamlfile.Parse("f", []byte(document))
	var parts []string
	for _, entry := range root.Mapping() {
		part := entry.Name + "="
		if entry.Value.IsScalar() {
			part += entry.Value.Scalar()
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " "), err
}

func TestParse(t *testing.T) {
	longKey := strings.Repeat("k", 2000)
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for document, expected := range map[string]string{
		"%YAML 1.2\n---\na: 1\n":                       "a=1",
		"\ufeff# note\r\n%YAML 1.2\r\n---\r\na: 1\r\n": "a=1",
		utf16("%YAML 1.2\n---\na: 1\n...\n"):           "a=1",
		"a: |-\n  %YAML 1.2\n":                         "a=%YAML 1.2",

		"a: 1\n<<: {a: 2, b: 3}":                     "a=1 b=3",
		"<<: {a: 2, b: 3}\na: 1":                     "a=1 b=3",
		"x: &x {a: 1}\n<<: [*x, {a: 2, <<: {b: 3}}]": "x= a=1 b=3",
		`"<<": 1`:     "<<=1",
		"<<: 1":       "f:1:5: the merge key << needs a mapping or a list of mappings, such as <<: *defaults",
		"&x {<<: *x}": "f: the file has more than the limit of 300000 values, aliases expanded",

		`{"a": "\ud83d\ude95\/", "b": 1.10e+2}`:     "a=🚕/ b=1.10e+2",
		"{\n\t\"a\"\n\t:\"\x7f\u0085\"}":            "a=\x7f\u0085",
		`{"` + longKey + `": 1}`:                    longKey + "=1",
		"{\"a\": [1, {}],\n \"é\": null, \"a\": 2}": `f:2:13: duplicate key "a"; the first is on line 1`,
		"null": "f: the file is empty",
	} {
		actual, err := flatten(document)
		if err != nil {
			actual = err.Error()
		}
		if actual != expected {
			t.Errorf("%.60q gives %.100q, expected %.100q", document, actual, expected)
		}
	}
}
