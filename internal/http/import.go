package http

import (
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/catalog/message"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/httpio"
	"github.com/udl-go/udl/internal/table"
)

func importSchema(c echo.Context) error {
	schema, err := message.Schema()
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "application/schema+json", schema)
}

// requireImporter answers alike for an unknown source and a wrong token, so names cannot be probed.
func (s *Server) requireImporter(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		token := httpio.Token(c.Request().Header)
		configured, _ := s.cfg.Sources.Find(c.Param("source"))
		pushed, isPushed := configured.(*config.Catalog)
		if s.cfg.AdminToken.Matches(token) || (isPushed && pushed.Token.Matches(token)) {
			return next(c)
		}
		return unauthorized(c, "this source's token or the admin token")
	}
}

// importReply also says what was applied when the import stopped early.
type importReply struct {
	Error string `json:"error,omitempty"`
	catalog.Result
	// Notes put the result's caveats into words, for a request with ?notes.
	Notes []string `json:"notes,omitempty"`
}

func (s *Server) importMessages(c echo.Context) error {
	kind, err := message.ParseKind(c.Param("kind"))
	if err != nil {
		return refuse(http.StatusNotFound, err.Error())
	}
	sender, err := catalog.Sender(s.cfg, c.Param("source"))
	switch {
	case errors.Is(err, catalog.ErrInactive):
		return refuse(http.StatusConflict, err.Error())
	case err != nil:
		return refuse(http.StatusNotFound, err.Error())
	}
	file := catalog.File{Source: sender.Name, Kind: kind, Columns: sender.Columns, Table: isTable(c.Request().Header.Get(echo.HeaderContentType))}
	if err := readImportOptions(c.QueryParams(), &file); err != nil {
		return err
	}
	if file.Body, err = s.importBody(c); err != nil {
		return err
	}
	result, err := s.parts.Catalog.ImportFile(c.Request().Context(), file)
	status, reason := s.importStatus(c, result, err)
	reply := importReply{Error: reason, Result: result}
	if c.QueryParams().Has("notes") {
		reply.Notes = result.Notes()
	}
	return c.JSON(status, reply)
}

func isTable(contentType string) bool {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	// Windows labels CSV files as Excel's.
	return slices.Contains([]string{
		"text/csv", "application/csv", "text/tab-separated-values", "application/vnd.ms-excel",
		"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	}, strings.TrimSpace(mediaType))
}

// readImportOptions also accepts the spellings dry-run and dryRun, because ignoring one would really import what was meant as a trial.
func readImportOptions(query url.Values, file *catalog.File) error {
	file.Sheet = query.Get("sheet")
	for name := range query {
		flag := map[string]*bool{"dryrun": &file.DryRun, "complete": &file.Complete}[table.Fold(name)]
		if flag == nil {
			continue
		}
		on, err := table.Flag(cmp.Or(query.Get(name), "true"))
		if err != nil {
			return refuse(http.StatusBadRequest, name+" must be true or false")
		}
		*flag = *flag || on
	}
	return nil
}

// importBody applies the limit to the body as it is once unpacked.
func (s *Server) importBody(c echo.Context) (io.Reader, error) {
	request, limit := c.Request(), s.cfg.Limits.ImportBody
	if request.ContentLength > int64(limit) {
		return nil, tooLarge(limit, "limits.import_body")
	}
	body := httpio.StreamBody(c.Response(), request)
	if strings.EqualFold(request.Header.Get(echo.HeaderContentEncoding), "gzip") {
		var err error
		if body, err = gzip.NewReader(body); err != nil {
			return nil, refuse(http.StatusBadRequest, "Content-Encoding says gzip, and the body is not")
		}
	}
	return http.MaxBytesReader(c.Response().Writer, io.NopCloser(body), int64(limit)), nil
}

func (s *Server) importStatus(c echo.Context, result catalog.Result, err error) (status int, reason string) {
	unreadable, isBodyError := errors.AsType[*message.BodyError](err)
	_, exceeded := errors.AsType[*http.MaxBytesError](err)
	_, isFileError := errors.AsType[*catalog.FileError](err)
	switch {
	case isFileError && exceeded:
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %s (limits.import_body); nothing was imported", s.cfg.Limits.ImportBody)
	case errors.Is(err, table.ErrTooLarge):
		return http.StatusRequestEntityTooLarge, err.Error()
	case errors.Is(err, catalog.ErrIncomplete):
		return http.StatusUnprocessableEntity, err.Error()
	case isBodyError && exceeded:
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %s (limits.import_body); send the messages from index %d on again",
			s.cfg.Limits.ImportBody, unreadable.Index)
	case isBodyError, isFileError:
		return http.StatusBadRequest, err.Error()
	case errors.Is(err, catalog.ErrForgotten):
		return http.StatusConflict, err.Error()
	case errors.Is(err, catalog.ErrBusy):
		c.Response().Header().Set(echo.HeaderRetryAfter, "5")
		return http.StatusServiceUnavailable, err.Error()
	case err != nil:
		return s.classify(err, c)
	case len(result.Rejected) > 0:
		return http.StatusUnprocessableEntity, ""
	default:
		return http.StatusOK, ""
	}
}
