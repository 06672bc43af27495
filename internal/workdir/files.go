package workdir

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// Put copies a file into the folder, as a new file that its owner can write.
func (f *Folder) Put(name string, source fs.File) error {
	info, err := source.Stat()
	if err != nil {
		return err
	}
	path := f.File(name)
	if filepath.Dir(name) != "." {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	if err := f.Remove(name); err != nil {
		return err
	}
	// Reading from the start, without moving the offset, lets one open file be copied many times.
	var content io.Reader = source
	if seekable, ok := source.(io.ReaderAt); ok {
		content = io.NewSectionReader(seekable, 0, info.Size())
	}
	target, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666|info.Mode()&0o111)
	if err != nil {
		return err
	}
	return errors.Join(stream(target, content), target.Close())
}

// Copy is [Folder.Put] for a file that it opens and closes.
func (f *Folder) Copy(name string, open func() (fs.File, error)) error {
	source, err := open()
	if err != nil {
		return err
	}
	defer source.Close()
	return f.Put(name, source)
}

// Has reports whether the folder holds a file.
func (f *Folder) Has(name string) bool { return has(f.Path, name) }

// Remove deletes a file of the folder, if it is there.
func (f *Folder) Remove(name string) error {
	if err := os.Remove(f.File(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Write gives a file of the folder this text. A file that has it already keeps its date.
func (f *Folder) Write(name, text string) error {
	if old, err := os.ReadFile(f.File(name)); err == nil && string(old) == text {
		return nil
	}
	return os.WriteFile(f.File(name), []byte(text), 0o666)
}

// Digest gives the SHA-256 of what is left to read.
func Digest(content io.Reader) (string, error) {
	hash := sha256.New()
	err := stream(hash, content)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// DigestFile is [Digest] for a file that it opens and closes.
func DigestFile(open func() (fs.File, error)) (string, error) {
	file, err := open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Digest(file)
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// stream is io.Copy without a new buffer for each of thousands of small files.
func stream(to io.Writer, from io.Reader) error {
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, buffer[:])
	return err
}
