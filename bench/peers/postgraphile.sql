-- What a collection page shows of a product is copied into its row, which saves two joins.
CREATE TABLE products (
    id                 integer PRIMARY KEY,
    handle             text NOT NULL UNIQUE,
    title              text NOT NULL,
    description_html   text NOT NULL,
    vendor             text NOT NULL,
    product_type       text NOT NULL,
    tags               text[] NOT NULL,
    available_for_sale boolean NOT NULL,
    min_price          numeric NOT NULL,
    currency_code      text NOT NULL,
    image_url          text,
    image_alt_text     text
);

CREATE TABLE variants (
    product_id         integer REFERENCES products,
    position           integer,
    title              text NOT NULL,
    sku                text,
    available_for_sale boolean NOT NULL,
    price              numeric NOT NULL,
    currency_code      text NOT NULL,
    PRIMARY KEY (product_id, position)
);

CREATE TABLE images (
    product_id integer REFERENCES products,
    position   integer,
    url        text NOT NULL,
    alt_text   text,
    width      integer,
    height     integer,
    PRIMARY KEY (product_id, position)
);

CREATE TABLE collections (
    id               integer PRIMARY KEY,
    handle           text NOT NULL UNIQUE,
    title            text NOT NULL,
    description_html text NOT NULL
);

CREATE TABLE memberships (
    collection_id integer REFERENCES collections,
    position      integer,
    product_id    integer NOT NULL REFERENCES products,
    PRIMARY KEY (collection_id, position)
);

CREATE INDEX ON memberships (product_id, collection_id, position);
