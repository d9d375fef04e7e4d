package fuzz

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/mfcheck/mfcheck/files/jsonfile"
	"github.com/mfcheck/mfcheck/files/transportfile"
	"github.com/mfcheck/mfcheck/ref/exact"
)

// maxRequestBytes admits every problem that the command transport reads.
const maxRequestBytes = transportfile.MaxBytes

// Oracle answers the protocol from the reference until its input ends. With specs, it answers only those operations.
func Oracle(in io.Reader, out io.Writer, specs ...*Spec) error {
	available, err := listOperations(specs)
	if err != nil {
		return err
	}
	return serve(in, out, func(o object) ([]byte, error) { return answerFromReference(o, available) })
}

func answerFromReference(o object, available []*operation) ([]byte, error) {
	r, err := readRequest(o, available, readExactly)
	if err == nil {
		err = r.checkAssumptions(false)
	}
	if err != nil {
		return nil, err
	}
	return r.formatReferenceReply()
}

// serve adds each request's id to the object that respond returns. A bad line gets an error, and the next is read.
func serve(in io.Reader, out io.Writer, respond func(object) ([]byte, error)) error {
	for lines := bufio.NewReaderSize(in, 1<<16); ; {
		line, readErr := readLine(lines)
		if len(bytes.TrimSpace(line)) > 0 {
			if _, err := out.Write(respondToLine(line, respond)); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

// readLine discards the part of a line that is well past maxRequestBytes.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var fragment []byte
		fragment, err = lines.ReadSlice('\n')
		if len(line) <= maxRequestBytes {
			line = append(line, fragment...)
		}
	}
	return line, err
}

var errLongRequest = fmt.Errorf("the request is longer than %d MiB", maxRequestBytes>>20)

func respondToLine(line []byte, respond func(object) ([]byte, error)) (body []byte) {
	o, err := object(nil), errLongRequest
	if len(line) <= maxRequestBytes {
		o, err = parseObject(line)
	}
	if err == nil {
		body, err = respond(o)
	}
	if err != nil {
		body = formatError(err)
	}
	return fmt.Appendf(nil, "{\"id\": %s, %s\n", cmp.Or(formatValue(o["id"]), "null"), body[1:])
}

// formatError returns the reply for an error, without an id.
func formatError(err error) []byte {
	if errors.Is(err, errors.ErrUnsupported) {
		return []byte(`{"unsupported": true}`)
	}
	return append(appendString([]byte(`{"error": `), cmp.Or(err.Error(), "an error with no text")), '}')
}

// formatReferenceReply returns the oracle's reply, without an id.
func (r *request) formatReferenceReply() ([]byte, error) {
	expected, err := r.solve(true)
	if err != nil {
		return nil, err
	}
	write, radius := numberWriter(appendQuotedFraction), expected.radius
	if expected.isInexact || !radius.IsZero() {
		write = appendNearest
	}
	text := r.appendParts(append(make([]byte, 0, lineCapacity), '{'), r.op.reply, expected, write)
	if shape, value := r.op.reply[0].shape, expected.parts[valuePart]; !radius.IsZero() {
		text = appendArray(append(text, `, "lo": `...), shape, mapSlice(value, radius.Neg().Add), r.Sizes, appendQuotedFraction)
		text = appendArray(append(text, `, "hi": `...), shape, mapSlice(value, radius.Add), r.Sizes, appendQuotedFraction)
	}
	text = r.appendParts(append(text, `, "floats": {`...), r.op.reply, expected, appendNearest)
	tolerance := Options{Precision: r.format.precision}.tolerance(r.op)
	text = fmt.Appendf(text, `}, "tolerance": %.3g`, clampBound(expected.allowedError(tolerance)+radius.Float()))
	if residual := expected.residual; residual != nil {
		text = fmt.Appendf(text, `, "max_residual": %v`, clampBound(residual.parts[valuePart][0].Float()+residual.allowedError(tolerance)))
	}
	if expected.isIllPosed {
		text = append(text, `, "ill_posed": true`...)
	}
	if r.rescaled != nil {
		names, _ := jsonfile.Marshal(r.rescaled)
		text = fmt.Appendf(text, `, "rescaled": %s`, names)
	}
	return append(text, '}'), nil
}

// appendParts writes members of a JSON object.
func (r *request) appendParts(text []byte, parts []part, s *solution, write numberWriter) []byte {
	if s.parts == nil {
		s.parts = map[string][]exact.Q{valuePart: s.computeValue()}
	}
	for i, p := range parts {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = appendMember(text, p.name, p.shape, s.parts[p.name], r.replySizes(), write)
	}
	return text
}
