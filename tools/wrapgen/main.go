// Wrapgen writes the C wrappers, and the lists of exports, from the interfaces' headers.
//
// Run "go run ./tools/wrapgen" in the repository's root after changing a header. A test fails if the committed
// files are out of date.
package main

import (
	"bytes"
	"embed"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

// files holds the generated text by path, relative to the repository's root.
type files map[string][]byte

// generators has one entry per interface. Each adds itself in an init function.
var generators []func(root string) (files, error)

//go:embed templates
var templates embed.FS

func main() {
	generated, err := generate(".")
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range generated {
		if err := os.WriteFile(path, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func generate(root string) (files, error) {
	all := files{}
	for _, generator := range generators {
		generated, err := generator(root)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, generated)
	}
	return all, nil
}

// render executes each template in templates/<name>/, for a file of the same name, less ".tmpl", in directory.
func render(name, directory string, data any) (files, error) {
	set, err := template.New("").Funcs(template.FuncMap{"join": strings.Join}).ParseFS(templates, "templates/"+name+"/*.tmpl")
	if err != nil {
		return nil, err
	}
	rendered := files{}
	for _, t := range set.Templates() {
		if file, isFile := strings.CutSuffix(t.Name(), ".tmpl"); isFile {
			var text bytes.Buffer
			if err := t.Execute(&text, data); err != nil {
				return nil, err
			}
			rendered[filepath.Join(directory, file)] = text.Bytes()
		}
	}
	return rendered, nil
}
