package art

// shape is drawn on a 400-unit square and stands on y = 324. Its body, shade
// and seams are path data in the product's colour; behind and front are markup.
type shape struct{ behind, body, shade, seams, front string }

func shapes() map[string]shape {
	return map[string]shape{
		"tee": {
			body:  "M164 90q36 16 72 0l48 18q8 3 12 10l34 54-44 26-18-24v140q0 6-6 6H138q-6 0-6-6V174l-18 24-44-26 34-54q4-7 12-10z",
			shade: "M164 90q36 16 72 0c-6 40-66 40-72 0z",
			seams: "M157 94c10 46 76 46 86 0M134 308h132M76 164l42 25M324 164l-42 25M222 160h28v24l-14 7-14-7z",
		},
		"hoodie": {
			body: "M200 62c30 0 46 22 46 46l34 14q14 6 18 22l28 150-30 7-30-116v133q0 4-4 4H138q-4 0-4-4V185l-30 116-30-7 28-150" +
				"q4-16 18-22l34-14c0-24 16-46 46-46z",
			shade: "M200 80c20 0 30 14 30 28s-18 26-30 32c-12-6-30-18-30-32s10-28 30-28z",
			seams: "M154 108q14 30 46 38 32-8 46-38M135 306h130M172 238h56l16 48h-88zM78 280l28 7M322 280l-28 7",
			front: `<path d="M188 144v42M212 144v36" stroke="#faf7f2" stroke-width="3.5"/>`,
		},
		"beanie": {
			body:  "M108 256c0-84 34-128 92-128s92 44 92 128q8 0 8 8v48q0 8-8 8H108q-8 0-8-8v-48q0-8 8-8zM200 76a29 29 0 1 0 .1 0z",
			shade: "M108 250h184v6H108z",
			seams: "M120 264v48m20-48v48m20-48v48m20-48v48m20-48v48m20-48v48m60-48v48M200 138v112M180 140q-26 40-24 110M220 140q26 40 24 110",
			front: `<rect x="236" y="274" width="30" height="28" rx="3" fill="#d9b382"/>`,
		},
		"tote": {
			behind: `<path d="M172 160c0-92 62-92 62 0" stroke="#7a5236" stroke-width="8"/>`,
			body:   "M108 156h184l-10 160q-1 8-9 8H127q-8 0-9-8z",
			shade:  "M116 286h168l-2 30q-1 8-9 8H127q-8 0-9-8z",
			seams:  "M110 170h180M174 212h52v46h-52z",
			front:  `<path d="M160 192v-36c0-104 80-104 80 0v36" fill="none" stroke="#9c6b45" stroke-width="9"/>`,
		},
		"backpack": {
			behind: `<path d="M180 100c0-38 40-38 40 0" stroke-width="8"/><path d="M116 236v60M284 236v60" stroke-width="30"/>`,
			body:   "M176 94h48q56 0 56 62v150q0 18-18 18H138q-18 0-18-18V156q0-62 56-62z",
			shade:  "M120 172q80 34 160 0v8q-80 36-160 0z",
			seams:  "M154 236h92q6 0 6 6v56q0 6-6 6h-92q-6 0-6-6v-56q0-6 6-6zM148 254h104",
			front: `<path d="M166 150v62M234 150v62" stroke="#9c6b45" stroke-width="10"/>` +
				`<path d="M158 184h16v14h-16zM226 184h16v14h-16z" fill="none" stroke="#e6c98a" stroke-width="3"/>`,
		},
		"mug": {
			behind: `<path d="M252 190c72-10 72 92 0 84" stroke-width="18"/>` +
				`<path d="M166 128c-14-18 14-26 0-46M204 128c-14-18 14-26 0-46" stroke="#fff" stroke-width="5"/>`,
			body:  "M112 160a74 14 0 0 1 148 0v130q0 34-36 34h-76q-36 0-36-34z",
			shade: "M119 160a67 9 0 1 0 134 0 67 9 0 1 0-134 0z",
			front: `<path d="M112 286q74 16 148 0v4q0 34-36 34h-76q-36 0-36-34z" fill="#dcc7a9"/>` + gleam("M130 190v70"),
		},
		"bottle": {
			behind: `<path d="M184 84c0-34 32-34 32 0" stroke="#44403c" stroke-width="6"/>`,
			body:   "M180 104h40v12c0 14 28 18 28 50v144q0 14-14 14h-68q-14 0-14-14V166c0-32 28-36 28-50z",
			seams:  "M153 300h94M184 226l11-18 8 12 5-6 8 12z",
			front:  `<rect x="175" y="80" width="50" height="28" rx="6" fill="#c49a6c"/>` + gleam("M167 172v108"),
		},
		"vase": {
			behind: `<path d="M200 170q-2-60-30-98M202 170q8-50 42-78" stroke="#6b7f59" stroke-width="3"/>` +
				`<path d="M172 76q-26-2-28-28 26 2 28 28zM186 102q-4-28 18-40 6 26-18 40zM192 122q-28 4-40-18 26-6 40 18z` +
				`M240 96q2-26 28-30 0 26-28 30zM220 120q18-18 40-6-18 20-40 6z" fill="#7f956a" stroke="none"/>`,
			body:  "M174 152h52c-14 44 46 58 46 112 0 30-18 52-36 60h-72c-18-8-36-30-36-60 0-54 60-68 46-112z",
			seams: "M131 248q69 18 138 0M129 262q71 18 142 0M130 276q70 18 140 0",
			front: gleam("M166 212q-12 10-18 22"),
		},
		"lamp": {
			behind: `<path d="M136 196h128l44 126H92z" fill="#fff6d6" opacity=".6" stroke="none"/>` +
				`<circle cx="200" cy="196" r="20" fill="#ffe9a8" stroke="none"/><path d="M200 214v98" stroke="#b8935a" stroke-width="8"/>`,
			body:  "M104 194c0-62 42-104 96-104s96 42 96 104zM152 324c0-14 20-20 48-20s48 6 48 20z",
			shade: "M104 190h192v7H104z",
			front: `<rect x="193" y="78" width="14" height="14" rx="4" fill="#b8935a"/>` + gleam("M128 160q10-36 42-50"),
		},
		"chair": {
			behind: `<path d="M138 268l-14 54M262 268l14 54" stroke="#9c6b45" stroke-width="10"/>`,
			body: "M160 96h80q36 0 36 36v52h8q20 0 20 20v46q0 26-26 26H122q-26 0-26-26v-46q0-20 20-20h8v-52" +
				"q0-36 36-36z",
			shade: "M136 214h128v8H136zM167 148a3 3 0 1 0 .1 0zM200 148a3 3 0 1 0 .1 0zM233 148a3 3 0 1 0 .1 0z",
			seams: "M124 184q12 2 12 20v48h128v-48q0-18 12-20",
		},
		"candle": {
			behind: `<circle cx="200" cy="140" r="44" fill="#fff3cf" opacity=".7" stroke="none"/>`,
			body:   "M132 182a68 12 0 0 1 136 0v124q0 18-18 18H150q-18 0-18-18z",
			front: `<ellipse cx="200" cy="182" rx="61" ry="8" fill="#f7efdf"/><path d="M200 182v-18" stroke="#44403c" stroke-width="3"/>` +
				`<path d="M200 110c18 26 22 54 0 56-22-2-18-30 0-56z" fill="#f5a93f"/>` +
				`<rect x="162" y="224" width="76" height="62" rx="3" fill="#faf7f2"/>` +
				`<path d="M180 246h40M186 258h28M192 268h16" stroke="#a8a29e" stroke-width="2.5"/>`,
		},
		"planter": {
			behind: `<path d="M198 224c-30-50-26-110 2-156 28 46 32 106-2 156z" fill="#5f8159" stroke="none"/>` +
				`<path d="M192 226c-50-20-76-66-76-114 44 22 72 62 76 114zM208 226c50-20 76-66 76-114-44 22-72 62-76 114z" fill="#7a9b6e" stroke="none"/>`,
			body:  "M132 214h136q6 0 6 6v22h-8l-14 74q-2 8-10 8h-84q-8 0-10-8l-14-74h-8v-22q0-6 6-6z",
			shade: "M134 242h132l-1 7H135z",
		},
		"notebook": {
			behind: `<rect x="130" y="94" width="156" height="224" rx="10" fill="#faf7f2" stroke="none"/>`,
			body:   "M122 86h146q12 0 12 12v214q0 12-12 12H122q-4 0-4-4V90q0-4 4-4z",
			shade:  "M122 86h12v238h-12q-4 0-4-4V90q0-4 4-4zM252 86h9v238h-9z",
			front:  `<rect x="156" y="132" width="76" height="46" rx="3" fill="#faf7f2"/><path d="M168 149h52M168 162h34" stroke="#a8a29e" stroke-width="2.5"/>`,
		},
		"cushion": {
			body:  "M92 108q108 22 216 0-20 106 0 212-108-18-216 0 20-106 0-212z",
			seams: "M200 150l62 64-62 64-62-64zM200 174l39 40-39 40-39-40zM200 198l16 16-16 16-16-16z",
			front: gleam("M122 146q6 30 5 56"),
		},
		"box": {
			body:  "M200 108l104 44v124l-104 48-104-48V152z",
			shade: "M200 198l104-46v124l-104 48z",
			seams: "M96 152l104 46",
			front: `<path d="M138 134l22-9 104 45v40l-22 10v-40z" fill="#f0e2c8"/>`,
		},
	}
}

func gleam(path string) string {
	return `<path d="` + path + `" fill="none" stroke="#fff" stroke-opacity=".3" stroke-width="7"/>`
}
