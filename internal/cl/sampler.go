package cl

import (
	"slices"

	"ceedgo/internal/device/icd"
)

// A Sampler says how a kernel reads an image.
type Sampler struct {
	child
	normalized         bool
	addressing, filter uint32
	properties         []uint64
	natives            []icd.Sampler // by member; zero for one without images
}

// NewSamplerWithProperties is clCreateSamplerWithProperties.
func (c *Context) NewSamplerWithProperties(properties []uint64) (*Sampler, error) {
	values := map[uint64]uint64{
		icd.SAMPLER_NORMALIZED_COORDS: icd.TRUE,
		icd.SAMPLER_ADDRESSING_MODE:   icd.ADDRESS_CLAMP,
		icd.SAMPLER_FILTER_MODE:       icd.FILTER_NEAREST,
	}
	err := eachProperty(properties, icd.INVALID_VALUE, func(key, value uint64) error {
		if _, known := values[key]; !known || value>>32 != 0 {
			return Refuse(icd.INVALID_VALUE, "property %#x with the value %#x is not one of a sampler", key, value)
		}
		values[key] = value
		return nil
	})
	if err != nil {
		return nil, err
	}
	s, err := c.NewSampler(uint32(values[icd.SAMPLER_NORMALIZED_COORDS]), uint32(values[icd.SAMPLER_ADDRESSING_MODE]),
		uint32(values[icd.SAMPLER_FILTER_MODE]))
	if err == nil {
		s.properties = slices.Clone(properties)
	}
	return s, err
}

// NewSampler is clCreateSampler.
func (c *Context) NewSampler(normalized, addressing, filter uint32) (*Sampler, error) {
	switch {
	case normalized > icd.TRUE:
		return nil, Refuse(icd.INVALID_VALUE, "normalized_coords %d is not a cl_bool", normalized)
	case addressing < icd.ADDRESS_NONE || addressing > icd.ADDRESS_MIRRORED_REPEAT:
		return nil, Refuse(icd.INVALID_VALUE, "addressing_mode %#x is not one", addressing)
	case filter != icd.FILTER_NEAREST && filter != icd.FILTER_LINEAR:
		return nil, Refuse(icd.INVALID_VALUE, "filter_mode %#x is not one", filter)
	case !slices.ContainsFunc(c.members, (*member).hasImages):
		return nil, Refuse(icd.INVALID_OPERATION, "no device of the context has images")
	}
	s := &Sampler{normalized: normalized != 0, addressing: addressing, filter: filter}
	s.natives = make([]icd.Sampler, len(c.members))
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
		if native != (icd.Sampler{}) {
			native.Release()
		}
	}
	s.context.drop()
}

// Info is clGetSamplerInfo.
func (s *Sampler) Info(param uint32) ([]byte, error) {
	switch param {
	case icd.SAMPLER_REFERENCE_COUNT:
		return s.referenceCount()
	case icd.SAMPLER_CONTEXT:
		return answer(s.context.handle)
	case icd.SAMPLER_NORMALIZED_COORDS:
		return answerBool(s.normalized)
	case icd.SAMPLER_ADDRESSING_MODE:
		return answer(s.addressing)
	case icd.SAMPLER_FILTER_MODE:
		return answer(s.filter)
	case icd.SAMPLER_PROPERTIES:
		return answer(s.properties...)
	}
	return unknownQuery(param)
}
