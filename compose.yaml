services:
  bestmove:
    build: .
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      BESTMOVE_REDIS_URL: redis://redis:6379/0
    volumes:
      - registry:/data
    depends_on:
      - redis
    stop_grace_period: 20s # longer than the service takes to finish its requests
    restart: unless-stopped

  redis:
    image: redis:7.2-alpine
    # Only a cache: nothing is saved, and the least recently used answers make room.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped

volumes:
  registry:
