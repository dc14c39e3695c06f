package message

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BodyError says where a body stopped being readable.
type BodyError struct {
	// Index is the message that could not be read, from 0, and Line is where it starts, from 1.
	Index, Line int
	Cause       error
}

func (e *BodyError) Error() string {
	return fmt.Sprintf("cannot read the message at index %d, on or after line %d: %v", e.Index, e.Line, e.Cause)
}

func (e *BodyError) Unwrap() error { return e.Cause }

// Split yields the messages of a JSON array or of JSON Lines, holding one at a
// time. An error is a *BodyError and ends the sequence.
func Split(body io.Reader) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		lines := &lineCounter{reader: transform.NewReader(body, unicode.BOMOverride(transform.Nop))}
		s := splitter{decoder: json.NewDecoder(lines)}
		for index := 0; ; index++ {
			raw, err := s.next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, &BodyError{Index: index, Line: lines.lineBefore(s.decoder.Buffered()), Cause: explain(err)})
				return
			}
			if !yield(raw, nil) {
				return
			}
		}
	}
}

type splitter struct {
	decoder *json.Decoder
	inArray bool
}

func (s *splitter) next() (json.RawMessage, error) {
	for !s.decoder.More() || (!s.inArray && s.atArray()) {
		if _, err := s.decoder.Token(); err != nil {
			return nil, s.unlessCut(err)
		}
		s.inArray = !s.inArray
	}
	var raw json.RawMessage
	err := s.decoder.Decode(&raw)
	return raw, s.unlessCut(err)
}

// atArray relies on More having skipped to the next value.
func (s *splitter) atArray() bool {
	var first [1]byte
	_, err := s.decoder.Buffered().Read(first[:])
	return err == nil && first[0] == '['
}

func (s *splitter) unlessCut(err error) error {
	if s.inArray && errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func explain(err error) error {
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%w; the body must be a JSON array or JSON Lines: not compressed, in UTF-8 unless "+
			"a byte-order mark says UTF-16, and with no such mark further on, as joining files leaves", err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the body ends too early")
	}
	return err
}

type lineCounter struct {
	reader io.Reader
	breaks int
}

func (c *lineCounter) Read(buffer []byte) (int, error) {
	n, err := c.reader.Read(buffer)
	c.breaks += bytes.Count(buffer[:n], []byte("\n"))
	return n, err
}

// lineBefore returns the line on which the text that was read but not used begins.
func (c *lineCounter) lineBefore(unused io.Reader) int {
	rest, err := io.ReadAll(unused)
	if err != nil {
		return c.breaks + 1
	}
	return c.breaks + 1 - bytes.Count(bytes.TrimLeft(rest, ", \t\r\n"), []byte("\n"))
}
