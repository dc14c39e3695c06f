package message

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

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

var errCutShort = errors.New("the body ends too early")

// Split yields the messages of a JSON array or of JSON Lines, holding one at a time. Of a message that is too large
// it yields only enough for Decode to refuse it. An error is a *BodyError and ends the sequence.
func Split(ctx context.Context, body io.Reader) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		text := transform.NewReader(whileWanted{ctx, body}, unicode.BOMOverride(transform.Nop))
		s := splitter{text: bufio.NewReader(text), line: 1}
		for index := 0; ; index++ {
			raw, err := s.next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, &BodyError{Index: index, Line: s.startLine, Cause: err})
				return
			}
			if !yield(raw, nil) {
				return
			}
		}
	}
}

type whileWanted struct {
	ctx    context.Context
	reader io.Reader
}

func (r whileWanted) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.reader.Read(buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutShort
	}
	return n, err
}

// A splitter finds where values end, and leaves their syntax to encoding/json. A json.Decoder would keep all the
// white space between two values and scan it again at each read, and would keep a value of any size.
type splitter struct {
	text            *bufio.Reader
	line, startLine int
	inArray         bool
}

func (s *splitter) next() (json.RawMessage, error) {
	// Inside an array a value has just been read, so a comma or the end must follow.
	for wantsComma, mayClose := s.inArray, s.inArray; ; {
		first, err := s.skipSpace()
		switch {
		case errors.Is(err, io.EOF) && s.inArray:
			return nil, errCutShort
		case err != nil:
			return nil, err
		case first == '[' && !s.inArray:
			s.inArray, mayClose = true, true
		case first == ']' && mayClose:
			s.inArray, wantsComma, mayClose = false, false, false
		case first == ',' && wantsComma:
			wantsComma, mayClose = false, false
		case wantsComma:
			return nil, notJSON(fmt.Errorf("invalid character %q after an array's element", first))
		default:
			return s.value(first)
		}
	}
}

func (s *splitter) skipSpace() (byte, error) {
	for {
		next, err := s.read()
		if err != nil || (next != ' ' && next != '\n' && next != '\r' && next != '\t') {
			s.startLine = s.line
			return next, err
		}
	}
}

func (s *splitter) read() (byte, error) {
	next, err := s.text.ReadByte()
	if next == '\n' {
		s.line++
	}
	return next, err
}

func (s *splitter) value(first byte) (json.RawMessage, error) {
	raw := append(make([]byte, 0, 512), first)
	var open nesting
	for open.step(first); open.depth > 0 || open.inString || s.wordGoesOn(first); {
		next, err := s.read()
		if errors.Is(err, io.EOF) {
			return nil, unclosed(raw)
		}
		if err != nil {
			return nil, err
		}
		if open.step(next); len(raw) <= maxMessageBytes {
			raw = append(raw, next)
		}
	}
	if len(raw) <= maxMessageBytes && !json.Valid(raw) {
		return nil, notJSON(json.Unmarshal(raw, new(json.RawMessage)))
	}
	return raw, nil
}

// wordGoesOn reports whether the next byte belongs to a number, true, false or null.
func (s *splitter) wordGoesOn(first byte) bool {
	const ends = " \n\r\t,\"[]{}"
	if strings.IndexByte(ends, first) >= 0 {
		return false
	}
	next, err := s.text.Peek(1)
	return err == nil && strings.IndexByte(ends, next[0]) < 0
}

// nesting follows the strings and brackets that are open.
type nesting struct {
	depth             int
	inString, escaped bool
}

func (n *nesting) step(next byte) {
	switch {
	case n.escaped:
		n.escaped = false
	case n.inString:
		n.inString, n.escaped = next != '"', next == '\\'
	case next == '"':
		n.inString = true
	case next == '{' || next == '[':
		n.depth++
	case next == '}' || next == ']':
		n.depth--
	}
}

// unclosed tells a body that was cut from a line that lacks a brace or a quote, and so ran on to the end.
func unclosed(raw []byte) error {
	err := json.Unmarshal(raw, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset < int64(len(raw)) {
		return notJSON(err)
	}
	return errCutShort
}

func notJSON(cause error) error {
	return fmt.Errorf("%w; the body must be a JSON array or JSON Lines: not compressed, in UTF-8 unless "+
		"a byte-order mark says UTF-16, and with no such mark further on, as joining files leaves. "+
		"For a table, send Content-Type: text/csv, or name the file .csv", cause)
}
