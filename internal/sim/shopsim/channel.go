package shopsim

import (
	"math/bits"
	"slices"
	"time"
)

// Channel is a sales channel, or several joined with |.
type Channel uint8

// The shop's sales channels. Their publications are numbered 1, 2 and 3.
const (
	OnlineStore Channel = 1 << iota
	Headless
	PointOfSale

	AllChannels = OnlineStore | Headless | PointOfSale
)

const channelCount = 3

func channels() []Channel { return []Channel{OnlineStore, Headless, PointOfSale} }

func (c Channel) number() ID { return ID(bits.TrailingZeros8(uint8(c)) + 1) }

// PublicationGID returns the global id of a single channel's publication.
func (c Channel) PublicationGID() string { return gid("Publication", c.number()) }

// Name returns a single channel's name, as the merchant sees it.
func (c Channel) Name() string {
	return map[Channel]string{OnlineStore: "Online Store", Headless: "Headless", PointOfSale: "Point of Sale"}[c]
}

func (c Channel) handle() string {
	return map[Channel]string{OnlineStore: "online_store", Headless: "headless", PointOfSale: "pos"}[c]
}

// channelOf returns zero for a publication that the shop does not have.
func channelOf(publicationGID string) Channel {
	typename, id := ParseGID(publicationGID)
	if typename != "Publication" || id < 1 || id > PointOfSale.number() {
		return 0
	}
	return 1 << (id - 1)
}

// readableOn answers for a buyer in the BackupCountry.
func (p *Product) readableOn(channel Channel) bool {
	return p.onChannel(channel) && p.soldIn(BackupCountry)
}

func (p *Product) onChannel(channel Channel) bool {
	return p.HiddenFrom&channel == 0 && (p.Status == Active || p.Status == Unlisted) &&
		slices.ContainsFunc(p.Variants, func(v *Variant) bool { return v.HiddenFrom&channel == 0 })
}

func (p *Product) listedOn(channel Channel) bool { return p.Status == Active && p.readableOn(channel) }

// PublishedAt is when the product was last put on a single channel.
func (p *Product) PublishedAt(channel Channel) time.Time { return p.publishedAt[channel.number()-1] }

// variantsOn returns the variants that a channel shows, or all for no channel.
func (p *Product) variantsOn(channel Channel) []*Variant {
	return filter(p.Variants, func(v *Variant) bool { return v.HiddenFrom&channel == 0 })
}
