package image

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// LLVM wraps each image in a container, and the linker joins a program's containers in one section.

var containerMagic = []byte{0x10, 0xff, 0x10, 0xad}

type containerHeader struct {
	Magic                        [4]byte
	Version                      uint32
	Size, EntryOffset, EntrySize uint64
}

type containerEntry struct {
	ImageKind, OffloadKind                           uint16
	Flags                                            uint32
	StringOffset, NumStrings, ImageOffset, ImageSize uint64
}

var errTruncatedContainer = errors.New("the image is truncated or damaged: its container points outside itself")

// unwrap returns the image in the container at the start of data, and what follows the container.
func unwrap(data []byte) (image, rest []byte, err error) {
	var header containerHeader
	if _, err := binary.Decode(data, binary.LittleEndian, &header); err != nil || header.Size > uint64(len(data)) {
		return nil, nil, errTruncatedContainer
	}
	if header.Version != 1 {
		return nil, nil, fmt.Errorf("the image's container has version %d, and only 1 is known", header.Version)
	}
	container := data[:header.Size]
	var entry containerEntry
	_, err = binary.Decode(container[min(header.EntryOffset, header.Size):], binary.LittleEndian, &entry)
	if err != nil || !within(entry.ImageOffset, entry.ImageSize, container) {
		return nil, nil, errTruncatedContainer
	}
	return container[entry.ImageOffset:][:entry.ImageSize], data[header.Size:], nil
}

func within(offset, size uint64, data []byte) bool {
	return offset <= uint64(len(data)) && size <= uint64(len(data))-offset
}

// inSection returns the sound images in the contents of a ".llvm.offloading" section.
func inSection(section []byte) []Image {
	var images []Image
	for bytes.HasPrefix(section, containerMagic) {
		contents, rest, err := unwrap(section)
		if err != nil {
			break
		}
		if image, err := Parse(contents); err == nil {
			images = append(images, image)
		}
		section = bytes.TrimLeft(rest, "\x00")
	}
	return images
}
