package push

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/udl-go/udl/internal/model"
)

const (
	maxDepth        = 100
	maxNumberLength = 1000
	maxExponent     = 400
	// Postgres writes 1e400 out in full, so a small body could become a huge document.
	maxAddedDigits = 16 << 20
)

// storable refuses, over one delivery, the valid JSON that Postgres would reject or alter.
type storable struct {
	addedDigits int
}

func (s *storable) check(value json.RawMessage) error {
	if !bytes.Equal(model.CleanJSON(value), value) {
		return errors.New(`it holds text that cannot be stored: \u0000, half a surrogate pair, or bytes that are not UTF-8`)
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	for depth := 0; depth <= maxDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if number, ok := token.(json.Number); ok {
			if err := s.checkNumber(number.String()); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("it is nested more than %d levels deep", maxDepth)
}

func (s *storable) checkNumber(number string) error {
	if len(number) > maxNumberLength {
		return fmt.Errorf("the number %.20s… has more than %d digits; send it as a string", number, maxNumberLength)
	}
	mark := strings.IndexAny(number, "eE")
	if mark < 0 {
		return nil
	}
	exponent, err := strconv.Atoi(strings.TrimLeft(number[mark+1:], "+-"))
	if err != nil || exponent > maxExponent {
		return fmt.Errorf("the number %.40s has an exponent beyond %d; send it as a string", number, maxExponent)
	}
	if s.addedDigits += exponent; s.addedDigits > maxAddedDigits {
		return fmt.Errorf("written out, the numbers so far take more than %d MB; send fewer at a time", maxAddedDigits>>20)
	}
	return nil
}
