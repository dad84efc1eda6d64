# docker compose --file resources/region/compose.yaml up --detach
name: countersign
services:
  region:
    image: countersign
    build:
      context: ../..
      dockerfile: resources/region/Dockerfile
    restart: unless-stopped
    environment:
      # Taken from the shell, or from a .env file beside this one.
      - ANTHROPIC_API_KEY
    ports:
      - '7443:7443'
    volumes:
      - data:/data
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    stop_grace_period: 20s
volumes:
  data:
