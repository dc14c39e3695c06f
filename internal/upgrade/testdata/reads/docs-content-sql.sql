SELECT data #>> '{data,rating}' FROM nodes WHERE type = 'Review'
