package shopsim

import (
	"cmp"
	"path"
	"strings"
)

// nominalFileSize stands in for the size of files that have no content here.
const nominalFileSize = 48_000

func fileResolvers() resolvers {
	contentTypes := map[FileKind]string{MediaImage: "IMAGE", Video: "VIDEO", ExternalVideo: "EXTERNAL_VIDEO", Model3d: "MODEL_3D"}
	return resolvers{
		"Media.id":               from((*File).GID),
		"Media.mediaContentType": from(func(f *File) string { return contentTypes[f.Kind] }),
		"Media.status":           from((*File).status),
		"File.fileStatus":        from((*File).status),
		"File.preview":           from(func(f *File) mediaPreview { return mediaPreview{f.preview()} }),

		"MediaImage.image":    from((*File).preview),
		"MediaImage.mimeType": from((*File).mimeType),
		"Video.filename":      from((*File).filename),
		"Video.duration":      constant(12_000),
		"Video.sources":       with(fileSources),
		"Model3d.filename":    from((*File).filename),
		"Model3d.sources":     with(fileSources),

		"ExternalVideo.host":      constant("YOUTUBE"),
		"ExternalVideo.originUrl": from(func(f *File) string { return f.URL }),
		"ExternalVideo.embedUrl":  from(func(f *File) string { return "https://www.youtube.com/embed/" + f.filename() }),

		"GenericFile.id":               from((*File).GID),
		"GenericFile.mimeType":         from((*File).mimeType),
		"GenericFile.originalFileSize": constant(nominalFileSize),
		"GenericFile.url": with(func(v *view, f *File, _ args) any {
			if f.Processing {
				return nil
			}
			return v.shop.absolute(f.URL)
		}),

		"Image.id":     from(func(p *picture) string { return gid(p.typename, p.owner) }),
		"Image.width":  from(func(p *picture) any { return nullIfZero(p.Width) }),
		"Image.height": from(func(p *picture) any { return nullIfZero(p.Height) }),
		"Image.url":    with(func(v *view, p *picture, _ args) any { return v.shop.absolute(p.URL) }),
	}
}

// picture is an Image with what its id is made from.
type picture struct {
	Image
	typename string
	owner    ID
}

type mediaPreview struct{ Image *picture }

func (f *File) status() string {
	if f.Processing {
		return "PROCESSING"
	}
	return "READY"
}

// preview is the image itself, or a still for the other kinds of media.
func (f *File) preview() *picture {
	if f.Processing || f.Kind == GenericFile {
		return nil
	}
	image := Image{URL: f.URL, AltText: f.Alt, Width: f.Width, Height: f.Height}
	if f.Kind != MediaImage {
		image.URL = placeholderImage
	}
	return &picture{image, "ImageSource", f.ID}
}

func (f *File) filename() string {
	address, _, _ := strings.Cut(f.URL, "?")
	return path.Base(address)
}

func (f *File) format() string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(f.filename()), "."))
}

// mimeType does not use package mime, whose answers differ between machines.
func (f *File) mimeType() string {
	switch format := f.format(); format {
	case "svg":
		return "image/svg+xml"
	case "png", "webp", "gif":
		return "image/" + format
	case "pdf":
		return "application/pdf"
	}
	byKind := map[FileKind]string{MediaImage: "image/jpeg", Video: "video/mp4", Model3d: "model/gltf-binary"}
	return cmp.Or(byKind[f.Kind], "application/octet-stream")
}

func fileSources(v *view, f *File, _ args) any {
	if f.Processing {
		return []record{}
	}
	return []record{{
		"url": v.shop.absolute(f.URL), "mimeType": f.mimeType(), "format": f.format(),
		"width": f.Width, "height": f.Height, "filesize": nominalFileSize,
	}}
}
