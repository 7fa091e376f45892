# Chinese Paladin, from an engine image of your own (see docs/paladin-engine.md):
#   ENGINE_IMAGE=my-sdlpal docker compose -f deploy/compose.yaml -f deploy/compose.paladin.yaml up -d
services:
  engine:
    image: ${ENGINE_IMAGE:?name an image that has /sdlpal/engine and /sdlpal/data}
    entrypoint: [cp, -R, /sdlpal/., /engine/]
    network_mode: none
    volumes: ["engine:/engine"]

  pal-bridge-proxy:
    depends_on:
      engine: {condition: service_completed_successfully}
    environment:
      WULIN_SDLPAL: /engine/engine
      WULIN_PAL_DATA: /engine/data
    volumes: ["engine:/engine:ro"]

  gateway:
    environment:
      WULIN_PAL_OPERATOR_ONLY: "true"

volumes:
  engine:
