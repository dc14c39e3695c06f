package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/klauspost/compress/zip"
)

// File is an open backup.
type File struct {
	Manifest
	archive *zip.ReadCloser
}

// Open reads a backup's manifest. Damage to a table shows when it is restored.
func Open(path string) (*File, error) {
	archive, err := zip.OpenReader(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	file := &File{archive: archive}
	if err == nil {
		if err = file.readManifest(); err != nil {
			err = errors.Join(err, archive.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the file is cut short, or `udl backup` did not write it; one from pg_dump needs pg_restore: %w", err)
	}
	return file, nil
}

func (f *File) readManifest() error {
	encoded, err := fs.ReadFile(f.archive, manifestName)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, &f.Manifest)
}

// Close releases the file.
func (f *File) Close() error { return f.archive.Close() }

// Save writes a backup that only its owner can read. It replaces an earlier backup at path once the new one is on disk, and no other file.
func Save(ctx context.Context, pool *pgxpool.Pool, path string) (manifest Manifest, err error) {
	if existing, err := os.Stat(path); err == nil && (existing.Size() > 0 || !existing.Mode().IsRegular()) {
		earlier, err := Open(path)
		if err != nil {
			return manifest, fmt.Errorf("%s exists and is not a backup; name another file", path)
		}
		if err := earlier.Close(); err != nil {
			return manifest, err
		}
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.partial")
	if err != nil {
		return manifest, err
	}
	manifest, err = Write(ctx, pool, partial)
	if err = errors.Join(err, partial.Sync(), partial.Close()); err == nil {
		err = os.Rename(partial.Name(), path)
	}
	if err != nil {
		return manifest, errors.Join(err, os.Remove(partial.Name()))
	}
	return manifest, nil
}
