package config

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Size is a number of bytes, written in the file as 512, 100KB, 10MB or 1GB.
type Size int64

// Units of Size, each 1,024 times the last.
const (
	KB Size = 1 << (10 * (iota + 1))
	MB
	GB
)

// String uses the largest unit that divides the size.
func (s Size) String() string {
	switch {
	case s > 0 && s%GB == 0:
		return fmt.Sprintf("%d GB", s/GB)
	case s > 0 && s%MB == 0:
		return fmt.Sprintf("%d MB", s/MB)
	case s > 0 && s%KB == 0:
		return fmt.Sprintf("%d KB", s/KB)
	default:
		return fmt.Sprintf("%d bytes", int64(s))
	}
}

func parseSize(text string) (Size, error) {
	units := map[string]Size{"": 1, "B": 1, "KB": KB, "KIB": KB, "MB": MB, "MIB": MB, "GB": GB, "GIB": GB}
	suffix := strings.TrimLeft(text, "0123456789")
	unit, known := units[strings.ToUpper(strings.TrimSpace(suffix))]
	count, err := strconv.ParseInt(strings.TrimSuffix(text, suffix), 10, 64)
	if err != nil || !known || Size(count) > math.MaxInt64/unit {
		return 0, errors.New("must be a size such as 100KB or 10MB")
	}
	return Size(count) * unit, nil
}
