SELECT feed_cursor, loaded_at FROM follower_state;
