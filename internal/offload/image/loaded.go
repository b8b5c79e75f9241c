package image

import (
	"debug/elf"
	"os"
	"strings"
)

// Loaded returns the images of each object in this process that has any. libomptarget asks for the number of
// devices before it shows an image, so the plugin looks for itself.
func Loaded() [][]Image {
	mappings, _ := os.ReadFile("/proc/self/maps") // with none, the choice of device does without
	var objects [][]Image
	seen := map[string]bool{}
	for line := range strings.Lines(string(mappings)) {
		fields, path, isFile := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !isFile || !strings.Contains(fields, "r-xp") || seen[path] {
			continue
		}
		seen[path] = true
		if images := InFile("/" + path); len(images) > 0 {
			objects = append(objects, images)
		}
	}
	return objects
}

// InFile returns the sound images in an executable or a shared object.
func InFile(path string) []Image {
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	section := file.Section(".llvm.offloading")
	if section == nil {
		return nil
	}
	contents, _ := section.Data()
	return inSection(contents)
}
