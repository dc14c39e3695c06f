package shopdoc

// File is a ShopifyFile: a product's medium, or a file that a metafield names.
type File struct {
	ShopifyID string `json:"shopifyId"`
	// MediaContentType is IMAGE, VIDEO, EXTERNAL_VIDEO, MODEL_3D or FILE.
	MediaContentType string `json:"mediaContentType"`
	// Status is UPLOADED, PROCESSING, READY or FAILED.
	Status string  `json:"status"`
	Alt    *string `json:"alt"`
	// URL is that of the image, the file, the first source or the video's page.
	// It is nil until Shopify has processed the file.
	URL          *string      `json:"url"`
	MimeType     *string      `json:"mimeType"`
	Image        *Image       `json:"image"`
	PreviewImage *Image       `json:"previewImage"`
	Sources      []FileSource `json:"sources"`
	// Host (YOUTUBE or VIMEO) and EmbedURL belong to an external video.
	Host     *string `json:"host"`
	EmbedURL *string `json:"embedUrl"`
	// Translations are by locale. A file is stored only while something refers to it, so it carries its own.
	Translations map[string]Translation `json:"translations,omitempty"`
}

// FileSource is one encoding of a video or a 3D model.
type FileSource struct {
	URL      string `json:"url"`
	MimeType string `json:"mimeType"`
	Format   string `json:"format"`
	Width    *int32 `json:"width"`
	Height   *int32 `json:"height"`
}
