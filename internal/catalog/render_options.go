package catalog

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/model/catalogdoc"
)

// resolveOptions finishes the options, and returns those that offer other products.
func (d *productDraft) resolveOptions(currency string) ([]selection, error) {
	offered := d.variantValues()
	var selections []selection
	for _, in := range d.withImpliedOptions(offered) {
		if in.Kind == catalogdoc.OptionConfigurable {
			in = d.completeConfigurable(in, offered[in.Code])
		}
		option := catalogdoc.Option{
			OptionDetails: in.OptionDetails, Price: optionalMoney(in.Price, currency),
			MinAmount: optionalMoney(in.MinAmount, currency), MaxAmount: optionalMoney(in.MaxAmount, currency),
		}
		option.Label = cmp.Or(option.Label, option.Code)
		if a := d.attribute(d.view, in.Code); in.Kind == catalogdoc.OptionConfigurable {
			option.Filterable = a.Filterable && a.group.stored()
		}
		choices, err := d.resolveValues(&option, in.Values, currency)
		if err != nil {
			return nil, err
		}
		d.doc.Options = append(d.doc.Options, option)
		if option.Kind == catalogdoc.OptionBundle || option.Kind == catalogdoc.OptionGrouped {
			selections = append(selections, selection{OptionDetails: option.OptionDetails, choices: choices})
		}
	}
	return selections, nil
}

// withImpliedOptions adds the configurable options that only the variants name.
func (d *productDraft) withImpliedOptions(offered map[string][]string) []optionInput {
	options, declared := d.options, set[string]{}
	for i := range options {
		options[i].Kind = cmp.Or(options[i].Kind, catalogdoc.OptionConfigurable)
		if options[i].Kind == catalogdoc.OptionConfigurable {
			declared.add(options[i].Code)
		}
	}
	for _, code := range sortedKeys(offered) {
		if !declared.has(code) {
			options = append(options, optionInput{OptionDetails: catalogdoc.OptionDetails{Code: code, Kind: catalogdoc.OptionConfigurable}})
		}
	}
	sortByPosition(options, func(option optionInput) *int32 { return option.Position })
	return options
}

// completeConfigurable labels an option from its attribute. Once the product
// has variants, the option offers exactly the values of those that are stored.
func (d *productDraft) completeConfigurable(in optionInput, offered []string) optionInput {
	a := d.attribute(d.view, in.Code)
	in.Label, in.Required = cmp.Or(in.Label, a.Label), true

	if len(d.asParent) > 0 {
		unplaced := set[string]{}
		unplaced.add(offered...)
		candidates := slices.Clone(in.Values)
		for _, option := range a.Options {
			if unplaced.has(option.Value) {
				candidates = append(candidates, bareValue(option.Value))
			}
		}
		for _, value := range offered {
			candidates = append(candidates, bareValue(value))
		}
		in.Values = nil
		for _, candidate := range candidates {
			if unplaced.has(candidate.Value) {
				delete(unplaced, candidate.Value)
				in.Values = append(in.Values, candidate)
			}
		}
	}
	for i, value := range in.Values {
		known := a.labeled(value.Value)
		in.Values[i].Label, in.Values[i].Swatch = cmp.Or(value.Label, known.Label), cmp.Or(value.Swatch, known.Swatch)
	}
	return in
}

func bareValue(value string) optionValueInput {
	var in optionValueInput
	in.Value = value
	return in
}

// resolveValues fills the option's values, and returns what choosing each of its products adds.
func (d *productDraft) resolveValues(option *catalogdoc.Option, inputs []optionValueInput, currency string) ([]offer, error) {
	sortByPosition(inputs, func(in optionValueInput) *int32 { return in.Position })
	var choices []offer
	for _, in := range inputs {
		value := catalogdoc.OptionValue{OptionValueDetails: in.OptionValueDetails, Price: optionalMoney(in.Price, currency)}
		if target := in.reference(d.values.sourceOf("options")); target != "" {
			part := d.resolve(target, d.view)
			if !part.stored {
				continue
			}
			choice, err := d.resolvePart(&value, part)
			if err != nil {
				return nil, err
			}
			if option.Kind == catalogdoc.OptionBundle && value.Quantity != nil && *value.Quantity > 0 {
				choice = choice.times(decimal.NewFromFloat(*value.Quantity))
			}
			choices = append(choices, choice)
		}
		value.Label = cmp.Or(value.Label, value.Value)
		option.Values = append(option.Values, value)
	}
	return choices, nil
}

func (d *productDraft) resolvePart(value *catalogdoc.OptionValue, part member) (offer, error) {
	values := d.combine(d.view, d.groups[part.identity])
	value.Product = new(part.ref())
	if value.Label == "" {
		if err := values.decode(targets{"name": &value.Label}); err != nil {
			return offer{}, err
		}
	}
	choice, err := d.offerOf(values)
	if err != nil || value.Price == nil {
		return choice, err
	}
	fixed, err := decimal.NewFromString(value.Price.Amount)
	choice.priced, choice.currency, choice.low, choice.high = true, value.Price.CurrencyCode, price{fixed, fixed}, price{fixed, fixed}
	return choice, err
}

func optionalMoney(amount, currency string) *catalogdoc.Money {
	if amount == "" {
		return nil
	}
	return &catalogdoc.Money{Amount: amount, CurrencyCode: currency}
}
