package shopsim

import (
	"cmp"
	"strings"
)

// glossary translates the generated catalogue's words into one language.
type glossary struct {
	locale  string
	words   map[string]string
	remarks []string
}

func (g glossary) of(english string) string { return cmp.Or(g.words[english], english) }

// description is about as long as the original.
func (g glossary) description(title string, length int) string {
	text := "<p><strong>" + title + "</strong>."
	for i := len(title); len(text) < length-len(g.remarks[0]); i++ {
		text += " " + g.remarks[i%len(g.remarks)]
	}
	return text + "</p>"
}

// Each entry is English, German, French and Spanish. One that ends early is not translated into the rest.
const glossaryEntries = `Tee|T-Shirt|T-shirt|Camiseta; Tees|T-Shirts|T-shirts|Camisetas; Hoodie|Kapuzenpullover|Sweat|Sudadera
Hoodies|Kapuzenpullover|Sweats|Sudaderas; Beanie|Mütze|Bonnet|Gorro; Beanies|Mützen|Bonnets|Gorros; Tote|Tasche|Cabas|Bolsa
Totes|Taschen|Cabas|Bolsas; Backpack|Rucksack|Sac|Mochila; Backpacks|Rucksäcke|Sacs|Mochilas; Bottle|Flasche|Gourde|Botella
Bottles|Flaschen|Gourdes|Botellas; Notebook|Notizbuch|Carnet|Cuaderno; Notebooks|Notizbücher|Carnets|Cuadernos; Mug|Becher|Tasse|Taza
Mugs|Becher|Tasses|Tazas; Vase|Vase|Vase|Jarrón; Vases|Vasen|Vases|Jarrones; Lamp|Lampe|Lampe|Lámpara; Lamps|Lampen|Lampes|Lámparas
Armchair|Sessel|Fauteuil|Sillón; Armchairs|Sessel|Fauteuils|Sillones; Candle|Kerze|Bougie|Vela; Candles|Kerzen|Bougies|Velas
Planter|Blumentopf|Pot|Maceta; Planters|Blumentöpfe|Pots|Macetas; Cushion|Kissen|Coussin|Cojín; Cushions|Kissen|Coussins|Cojines
Cotton|Baumwolle|Coton|Algodón; Hemp|Hanf|Chanvre|Cáñamo; Wool|Wolle|Laine|Lana; Lambswool|Lammwolle; Alpaca|Alpaka|Alpaga
Cashmere|Kaschmir|Cachemire|Cachemira; Canvas|Segeltuch|Toile|Lona; Oilcloth|Wachstuch; Steel|Stahl|Acier|Acero; Titanium|Titan|Titane|Titanio
Enamel|Emaille|Émail|Esmalte; Linen|Leinen|Lin|Lino; Leather|Leder|Cuir|Cuero; Stoneware|Steinzeug|Grès|Gres
Porcelain|Porzellan|Porcelaine|Porcelana; Ceramic|Keramik|Céramique|Cerámica; Glass|Glas|Verre|Vidrio; Earthenware|Steingut|Faïence|Loza
Velvet|Samt|Velours|Terciopelo; Corduroy|Cord; Beeswax|Bienenwachs; Soy|Soja|Soja|Soja; Rapeseed|Raps|Colza|Colza; Clay|Ton|Argile|Barro
Concrete|Beton|Béton|Hormigón; Color|Farbe|Couleur; Size|Größe|Taille|Talla; Capacity|Volumen|Contenance|Capacidad
Paper|Papier|Papier|Papel; Scent|Duft|Parfum|Aroma; Small|Klein|Petit|Pequeño; Tall|Hoch|Haut|Alto; Large|Groß|Grand|Grande
Ruled|Liniert|Ligné|Rayado; Dotted|Gepunktet|Pointillé|Punteado; Cedar|Zeder|Cèdre|Cedro; Fig|Feige|Figue|Higo
Terracotta|Terrakotta|Terre cuite|Terracota; Navy|Marineblau|Marine|Marino; Sage|Salbei|Sauge|Salvia; Mustard|Senf|Moutarde|Mostaza
Charcoal|Anthrazit|Anthracite|Carbón; Blush|Altrosa|Rose|Rosa; Forest|Waldgrün|Forêt|Bosque; Oat|Hafer|Avoine|Avena
Sky|Himmelblau|Ciel|Cielo; Plum|Pflaume|Prune|Ciruela; Teal|Petrol|Sarcelle|Turquesa
Featured|Empfohlen|À la une|Destacados; Apparel|Kleidung|Vêtements|Ropa; Home|Wohnen|Maison|Hogar; Everyday Carry|Unterwegs
New Arrivals|Neuheiten|Nouveautés|Novedades; Gifts|Geschenke|Cadeaux|Regalos; Sale|Angebote|Soldes|Rebajas
The pieces we reach for first.|Unsere liebsten Stücke.; Layers for every season.|Kleidung für jede Jahreszeit.
Quiet things for lived-in rooms.|Ruhige Dinge für bewohnte Räume.; What goes out of the door with you.|Was mit dir aus dem Haus geht.
Fresh from the workshop.|Frisch aus der Werkstatt.; Easy to wrap and hard to give away.|Leicht zu verpacken, schwer zu verschenken.
The last of a run, for less.|Die letzten einer Serie, für weniger.; Wash by hand.|Von Hand waschen.|Laver à la main.|Lavar a mano.
Wash cool and dry flat.|Kalt waschen und liegend trocknen.; Wash inside out.|Auf links waschen.; Spot clean.|Flecken einzeln entfernen.
Brush off dirt once dry.|Getrockneten Schmutz abbürsten.; Rinse and leave open to dry.|Ausspülen und offen trocknen lassen.
Keep it dry.|Trocken halten.; Safe in the dishwasher.|Spülmaschinenfest.; Dust with a dry cloth.|Mit einem trockenen Tuch abstauben.
Keep out of direct sun.|Vor direkter Sonne schützen.; Trim the wick before lighting.|Den Docht vor dem Anzünden kürzen.
Bring it in before a frost.|Vor dem Frost hereinholen.; Remove the cover to wash it.|Den Bezug zum Waschen abnehmen.
About|Über uns; About the workshop|Über die Werkstatt; Shipping and returns|Versand und Rückgabe; Wholesale terms|Konditionen für Händler
Next Season|Nächste Saison; Privacy policy|Datenschutz; Refund policy|Erstattungen; Tees and hoodies|T-Shirts und Kapuzenpullover
How to wash wool|Wolle richtig waschen; Mixing a glaze|Eine Glasur mischen; Subscribe and save|Im Abo sparen; Delivery|Lieferung
Every month|Monatlich; Every 3 months|Alle 3 Monate; Every month, 15% off|Monatlich, 15 % günstiger
Every 3 months, 10% off|Alle 3 Monate, 10 % günstiger
<p>We make a small range, and we make it slowly. Each piece stays on sale for years.</p>|<p>Wir fertigen wenig, und das mit Ruhe.</p>
<p>Orders leave within two working days. Send anything back within 30 days.</p>|<p>Versand in zwei Werktagen, Rückgabe binnen 30 Tagen.</p>
<p>Seldom, in cool water, and dry it flat.</p>|<p>Selten, in kühlem Wasser, und liegend trocknen.</p>
<p>Eleven test tiles went into the kiln, and one came out right.</p>|<p>Elf Proben kamen in den Ofen, und eine gelang.</p>
<p>This shop is simulated, and keeps nothing about you.</p>|<p>Dieser Shop ist simuliert und speichert nichts über dich.</p>
<p>We refund what comes back unused within 30 days.</p>|<p>Wir erstatten, was binnen 30 Tagen unbenutzt zurückkommt.</p>`

func newGlossaries() []glossary {
	glossaries := []glossary{
		{locale: "de", remarks: []string{
			"Wir fertigen in kleinen Serien, darum gleicht kein Stück dem anderen.",
			"Der Versand erfolgt in Recyclingkarton, ganz ohne Plastik.",
			"Jedes Stück wird von Hand geprüft, bevor es die Werkstatt verlässt.",
			"Falls es einmal repariert werden muss, kümmern wir uns darum.",
		}},
		{locale: "fr", remarks: []string{
			"Nous fabriquons en petites séries, si bien que chaque pièce est unique.",
			"L'envoi se fait dans du carton recyclé, sans plastique.",
			"Chaque pièce est vérifiée à la main avant de quitter l'atelier.",
		}},
		{locale: "es", remarks: []string{
			"Fabricamos en series pequeñas, así que no hay dos piezas iguales.",
			"Se envía en cartón reciclado, sin nada de plástico.",
			"Cada pieza se revisa a mano antes de salir del taller.",
		}},
	}
	for i := range glossaries {
		glossaries[i].words = map[string]string{}
		for entry := range strings.SplitSeq(strings.ReplaceAll(glossaryEntries, "\n", "; "), "; ") {
			if forms := strings.Split(entry, "|"); len(forms) > i+1 {
				glossaries[i].words[forms[0]] = forms[i+1]
			}
		}
	}
	return glossaries
}
