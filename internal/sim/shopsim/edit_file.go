package shopsim

import (
	"cmp"
	"strings"
)

const (
	placeholderImage = "/images/box/b08968/0.svg"
	imageSize        = 1200
)

// Files returns the whole file library, product media included, in order of id.
func (s *Shop) Files() []*File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return mapped(s.catalog.files, func(f *File) *File { return new(*f) })
}

// CreateFile adds a file to the library and returns it as stored. Put its id in
// a product's Media, or its global id in a metafield, to use it.
func (s *Shop) CreateFile(file File) *File {
	e := s.beginEdit(nil)
	defer e.end()
	return new(*e.createFile(file))
}

// UpdateFile changes a file. Only the file's own updatedAt moves, and there is
// no webhook. The change function must not call the shop.
func (s *Shop) UpdateFile(id ID, change func(*File), options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	return e.updateFile(id, change)
}

// DeleteFile removes a file from the library and from all that show it, with no trace.
func (s *Shop) DeleteFile(id ID) error {
	e := s.beginEdit(nil)
	defer e.end()
	return e.deleteFile(id)
}

func (e *edit) createFile(file File) *File {
	file.ID, file.CreatedAt, file.UpdatedAt = e.nextID(), e.at, e.at
	file.Kind = cmp.Or(file.Kind, MediaImage)
	if file.URL == "" {
		file.URL = defaultFileURL(file.Kind, file.ID.String())
	}
	// The size of a picture held elsewhere stays unknown unless it is given.
	if strings.HasPrefix(file.URL, "/") || file.Kind != MediaImage {
		file.Width, file.Height = cmp.Or(file.Width, imageSize), cmp.Or(file.Height, imageSize)
	}
	write(e.Shop, (*catalog).setFile, file.ID, nil, &file)
	return &file
}

func defaultFileURL(kind FileKind, name string) string {
	return map[FileKind]string{
		MediaImage:    placeholderImage + "?v=" + name,
		Video:         "/files/" + name + ".mp4",
		ExternalVideo: "https://youtu.be/" + name,
		Model3d:       "/files/" + name + ".glb",
		GenericFile:   "/files/" + name + ".pdf",
	}[kind]
}

func (e *edit) updateFile(id ID, change func(*File)) error {
	old := e.catalog.files.get(id)
	if old == nil {
		return notFound("file", id)
	}
	file := *old
	change(&file)
	file.ID, file.Kind = id, old.Kind
	if file != *old {
		e.touch(&file.UpdatedAt)
	}
	write(e.Shop, (*catalog).setFile, id, old, new(file))
	return nil
}

func (e *edit) deleteFile(id ID) error {
	old := e.catalog.files.get(id)
	if old == nil {
		return notFound("file", id)
	}
	write(e.Shop, (*catalog).setFile, id, old, nil)
	return nil
}
