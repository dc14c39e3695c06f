package shopsim

// Locations returns every location in order of id. A new shop has two.
func (s *Shop) Locations() []*Location {
	s.mu.Lock()
	defer s.mu.Unlock()
	return mapped(s.catalog.locations, func(l *Location) *Location { return new(*l) })
}

// CreateLocation adds a location and returns it as stored.
func (s *Shop) CreateLocation(location Location, options ...EditOption) *Location {
	e := s.beginEdit(options)
	defer e.end()
	location.ID, location.CreatedAt, location.UpdatedAt = e.nextID(), e.at, e.at
	write(s, (*catalog).setLocation, location.ID, nil, new(location))
	e.announce("locations/create", func() record { return locationPayload(&location) })
	return &location
}

// UpdateLocation changes a location. The change function must not call the shop.
func (s *Shop) UpdateLocation(id ID, change func(*Location), options ...EditOption) error {
	e := s.beginEdit(options)
	defer e.end()
	old := e.catalog.locations.get(id)
	if old == nil {
		return notFound("location", id)
	}
	location := *old
	change(&location)
	location.ID = id
	e.touch(&location.UpdatedAt)
	write(s, (*catalog).setLocation, id, old, new(location))
	e.announce("locations/update", func() record { return locationPayload(&location) })
	return nil
}

func (s *Shop) openLocations() {
	s.CreateLocation(Location{Name: "Main Warehouse", Address: Address{
		Address1: "1 Depot Road", City: "Portland", Province: "Oregon", ProvinceCode: "OR",
		Zip: "97209", Country: "United States", CountryCode: "US",
	}})
	s.CreateLocation(Location{Name: "Town Shop", Address: Address{
		Address1: "20 Market Street", City: "Burlington", Province: "Vermont", ProvinceCode: "VT",
		Zip: "05401", Country: "United States", CountryCode: "US",
	}})
}
