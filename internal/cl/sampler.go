package cl

import (
	"slices"

	"ceedgo/backends/opencl"
)

// A Sampler says how a kernel reads an image.
type Sampler struct {
	child
	normalized         bool
	addressing, filter uint32
	properties         []uint64
	natives            []opencl.Sampler // by member; zero for one without images
}

// NewSamplerWithProperties is clCreateSamplerWithProperties.
func (c *Context) NewSamplerWithProperties(properties []uint64) (*Sampler, error) {
	values := map[uint64]uint64{
		opencl.SAMPLER_NORMALIZED_COORDS: opencl.TRUE,
		opencl.SAMPLER_ADDRESSING_MODE:   opencl.ADDRESS_CLAMP,
		opencl.SAMPLER_FILTER_MODE:       opencl.FILTER_NEAREST,
	}
	err := eachProperty(properties, opencl.INVALID_VALUE, func(key, value uint64) error {
		if _, known := values[key]; !known || value>>32 != 0 {
			return Refuse(opencl.INVALID_VALUE, "property %#x with the value %#x is not one of a sampler", key, value)
		}
		values[key] = value
		return nil
	})
	if err != nil {
		return nil, err
	}
	s, err := c.NewSampler(uint32(values[opencl.SAMPLER_NORMALIZED_COORDS]), uint32(values[opencl.SAMPLER_ADDRESSING_MODE]),
		uint32(values[opencl.SAMPLER_FILTER_MODE]))
	if err == nil {
		s.properties = slices.Clone(properties)
	}
	return s, err
}

// NewSampler is clCreateSampler.
func (c *Context) NewSampler(normalized, addressing, filter uint32) (*Sampler, error) {
	switch {
	case normalized > opencl.TRUE:
		return nil, Refuse(opencl.INVALID_VALUE, "normalized_coords %d is not a cl_bool", normalized)
	case addressing < opencl.ADDRESS_NONE || addressing > opencl.ADDRESS_MIRRORED_REPEAT:
		return nil, Refuse(opencl.INVALID_VALUE, "addressing_mode %#x is not one", addressing)
	case filter != opencl.FILTER_NEAREST && filter != opencl.FILTER_LINEAR:
		return nil, Refuse(opencl.INVALID_VALUE, "filter_mode %#x is not one", filter)
	case !slices.ContainsFunc(c.members, (*member).hasImages):
		return nil, Refuse(opencl.INVALID_OPERATION, "no device of the context has images")
	}
	s := &Sampler{normalized: normalized != 0, addressing: addressing, filter: filter, natives: make([]opencl.Sampler, len(c.members))}
	s.adopt(c, s)
	for i, m := range c.members {
		if !m.hasImages() {
			continue
		}
		native, err := m.native.NewSampler(s.normalized, addressing, filter)
		if err != nil {
			s.drop()
			return nil, m.refused(err)
		}
		s.natives[i] = native
	}
	return s, nil
}

// Kind is the handle's C type.
func (s *Sampler) Kind() string { return "cl_sampler" }

func (s *Sampler) destroy() {
	for _, native := range s.natives {
		if native != (opencl.Sampler{}) {
			native.Release()
		}
	}
	s.context.drop()
}

// Info is clGetSamplerInfo.
func (s *Sampler) Info(param uint32) ([]byte, error) {
	switch param {
	case opencl.SAMPLER_REFERENCE_COUNT:
		return s.referenceCount()
	case opencl.SAMPLER_CONTEXT:
		return answer(s.context.handle)
	case opencl.SAMPLER_NORMALIZED_COORDS:
		return answerBool(s.normalized)
	case opencl.SAMPLER_ADDRESSING_MODE:
		return answer(s.addressing)
	case opencl.SAMPLER_FILTER_MODE:
		return answer(s.filter)
	case opencl.SAMPLER_PROPERTIES:
		return answer(s.properties...)
	}
	return unknownQuery(param)
}
