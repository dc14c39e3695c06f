package config

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

// variables fills in ${NAME} and ${NAME:-fallback}. References are swapped for inert
// markers before the YAML is parsed and for their values after, so that their braces
// do not upset a {flow: mapping} and a value is never read as YAML.
type variables struct {
	env        Env
	references []string
}

var (
	referencePattern = regexp.MustCompile(`\$?\$\{[^{}\n]*\}`)
	namedPattern     = regexp.MustCompile(`^\$\{([A-Za-z_]\w*)(:-(.*))?\}$`)
	barePattern      = regexp.MustCompile(`^\$[A-Z_][A-Z0-9_]*$`)
	// The markers are private-use characters, which no real file holds.
	markerPattern = regexp.MustCompile("\ue000([0-9]+)\ue001")
)

func (v *variables) mask(text []byte) []byte {
	return referencePattern.ReplaceAllFunc(text, func(reference []byte) []byte {
		v.references = append(v.references, string(reference))
		return fmt.Appendf(nil, "\ue000%d\ue001", len(v.references)-1)
	})
}

func (v *variables) expand(masked string) (string, error) {
	// Taken as it stands, `read_token: $TOKEN` would be a token that anyone can guess.
	if barePattern.MatchString(masked) {
		return "", errors.New("a variable needs its braces: write ${NAME}, not $NAME")
	}
	var failed error
	expanded := markerPattern.ReplaceAllStringFunc(masked, func(marker string) string {
		index, err := strconv.Atoi(markerPattern.FindStringSubmatch(marker)[1])
		if err != nil || index >= len(v.references) {
			return marker
		}
		value, err := v.resolve(v.references[index])
		failed = errors.Join(failed, err)
		return value
	})
	return expanded, failed
}

func (v *variables) resolve(reference string) (string, error) {
	if reference[1] == '$' {
		return reference[1:], nil
	}
	parts := namedPattern.FindStringSubmatch(reference)
	if parts == nil {
		return "", errors.New("a variable is written ${NAME} or ${NAME:-fallback}; write $${ for a literal ${")
	}
	name, hasFallback, fallback := parts[1], parts[2] != "", parts[3]
	value, set := v.env(name)
	switch {
	case value == "" && hasFallback:
		return fallback, nil
	case !set:
		return "", fmt.Errorf("%s is not set in the environment or in .env; set it, or write ${%s:-} to allow that", name, name)
	default:
		return value, nil
	}
}
