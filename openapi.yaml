# Generated from the marshmallow schemas by `make openapi`. Do not edit.
info:
  description: "An unofficial Exploding Kittens server. Two ideas carry the API:\n\n1. Every decision is a prompt,\
    \ and every action names the prompt that it answers. A seat answers a prompt\n   once at most, so any action\
    \ can safely be sent again.\n2. Everything that reports a change returns an Update: the events after a cursor,\
    \ and the view they lead to.\n\nA client needs no rules: `view.you.actions` lists what it may do. Later releases\
    \ add fields, enum values and\nevent types, so ignore those that you do not know. Times and durations are milliseconds.\
    \ In a request, a\nnull or an empty list is the same as leaving the field out.\n\nEvery error is a Problem with\
    \ one of these codes. Where several fit, the first is given.\n\n| Status | `code` | When |\n| --- | --- | ---\
    \ |\n| 429 | `rate_limited` | A limit was reached. See `Retry-After`. |\n| 401 | `unauthenticated` | The token\
    \ or ticket is missing, wrong, expired or revoked. |\n| 405 | `method_not_allowed` | See `Allow`. |\n| 413 |\
    \ `too_large` | The body is over 16 KiB. |\n| 400 | `malformed_json` | The body is not JSON. |\n| 400 | `malformed_request`\
    \ | The request is not valid HTTP, or its body was cut short. |\n| 422 | `invalid_request` | A field is missing,\
    \ unknown or wrong. See `errors`. |\n| 404 | `not_found` | There is no such thing, or it is private. |\n| 403\
    \ | `forbidden` | The caller may not do this, or not yet. |\n| 403 | `suspended` | The player is suspended.\
    \ `detail` says until when, and why. |\n| 409 | `too_late` | The prompt's deadline had passed when the request\
    \ arrived. |\n| 409 | `stale_prompt` | The prompt is not open, or this seat has answered it differently. |\n\
    | 409 | `history_changed` | The log does not hold the cursor's event. Fetch the game afresh. |\n| 409 | `not_in_lobby`\
    \ | The game has started or was cancelled. |\n| 409 | `not_playing` | The game is in its lobby, paused or over;\
    \ or a player who is out concedes. |\n| 409 | `not_over` | This needs a game that has been played to its end.\
    \ |\n| 409 | `game_full` | Every seat is taken. |\n| 409 | `not_enough_players` | A game needs two. |\n| 409\
    \ | `already_seeded` | The player has added a different seed. |\n| 409 | `already_ruled` | The dispute has a\
    \ different ruling. |\n| 409 | `limit_reached` | A bound that waiting does not lift. `detail` names it. |\n\
    | 422 | `illegal_action` | The action is not on offer to this seat. `detail` names the rule. |\n| 500 | `game_damaged`\
    \ | The stored game fails its own checks, and is not served. |\n| 500 | `internal_error` | A fault in the server.\
    \ Report the `request_id`. |\n| 503 | `unavailable` | The service is overloaded, or its store is away, full\
    \ or being upgraded. The outcome is unknown. Send it again unchanged. |\n"
  license: {name: MIT, identifier: MIT}
  title: Nine Lives
  version: 1.2.0
servers:
- {url: /}
security:
- token: []
tags:
- {name: players, description: 'Signing up, and one''s own name and tokens.'}
- {name: lobbies, description: Getting to a table.}
- {name: play, description: 'Acting in a game, and following it.'}
- {name: following, description: 'A player''s own stream, presence, and games to watch.'}
- {name: lists, description: 'Lobbies, games, histories and standings.'}
- {name: audit, description: 'Records, and what staff may do to a game.'}
- {name: disputes, description: 'Complaints, their evidence and their rulings.'}
- {name: apps, description: 'For an app''s own back end, with an `app` key.'}
- {name: webhooks, description: What the server sends to an app. These are not routes to call.}
- {name: catalogue, description: The words of the game.}
- {name: ledger, description: 'The signed log of all games, and proofs from it.'}
- {name: tournaments, description: 'Tournaments: entering, rounds and standings.'}
- {name: ratings, description: 'Ratings, and how each player came by theirs.'}
- {name: moderation, description: 'Blocks, reports, suspensions and locked names.'}
- {name: operations, description: 'Health, metrics and this document.'}
paths:
  /v1/players:
    post:
      operationId: sign_up
      tags: [players]
      summary: Create a player.
      description: It takes no `Idempotency-Key`, since a replay would hand out the token. After a lost reply, sign
        up again.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PlayerName'}
      responses:
        '201':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NewPlayer'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me:
    get:
      operationId: get_me
      tags: [players]
      summary: Show whose token this is.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: rename_me
      tags: [players]
      summary: Change my name, in past games too, unless a moderator has locked it.
      description: For the role `player`.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PlayerName'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: erase_me
      tags: [players]
      summary: Erase my name and end all my tokens.
      description: 'I leave my lobbies, tournaments and the standings, and concede my running games. What I wrote
        in disputes

        and reports is erased. My games stay whole, and show my seat with no name.


        For the role `player`.'
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/tokens:
    get:
      operationId: list_my_tokens
      tags: [players]
      summary: List my tokens.
      description: For the role `player`.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TokenPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: issue_my_token
      tags: [players]
      summary: Issue a further token, for another device.
      description: For the role `player`.
      parameters:
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewToken'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/IssuedToken'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/tokens/{token_id}:
    delete:
      operationId: revoke_my_token
      tags: [players]
      summary: Revoke one of my tokens, and end its streams.
      description: 'It succeeds whether or not the token still exists. Revoking the last one signs me out for good.


        For the role `player`.'
      parameters:
      - in: path
        name: token_id
        schema: {type: string}
        required: true
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/sign-in-codes:
    post:
      operationId: issue_sign_in_code
      tags: [players]
      summary: Get a code that signs a second device in as me.
      description: 'It works once, for five minutes, and ends my last one.


        For the role `player`.'
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewSignInCode'}
      responses:
        '201':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SignInCode'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/sign-in:
    post:
      operationId: sign_in
      tags: [players]
      summary: Swap a sign-in code for a token.
      description: After a lost reply, ask for a new code on the first device.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SignIn'}
      responses:
        '201':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SignedIn'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games:
    post:
      operationId: create_game
      tags: [lobbies]
      summary: Open a lobby, and sit at seat 0 as its host.
      description: For the role `player`.
      parameters:
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewGame'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_games
      tags: [lists]
      summary: List games by player, status and time, latest first. Staff get every game, and an app its own.
      description: For the role `app` or `auditor` or `operator`.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      - in: query
        name: label
        description: Only games that their app gave this label.
        schema: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9._:/-]{0,63}$'}
        required: false
      - in: query
        name: since_ms
        description: Only games that ended (or, if not over, were created) at this time or later.
        schema: {type: integer, minimum: 0, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: until_ms
        description: Only games from before this time.
        schema: {type: integer, minimum: 0, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: player_id
        description: Only this player's games.
        schema: {type: string, pattern: '^[0-9a-z]{1,64}$'}
        required: false
      - in: query
        name: status
        description: All by default. Any of lobby, playing, paused, finished, cancelled, with commas between.
        schema: {type: string}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameSummaryPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/invites/lookup:
    post:
      operationId: find_game_by_invite
      tags: [lobbies]
      summary: Find the game that an invite code is for.
      description: 'It changes nothing. It is a POST so that the code stays out of URLs and their logs.


        For the role `player`.'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/InviteCode'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameSummary'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/quick-match:
    post:
      operationId: quick_match
      tags: [lobbies]
      summary: Sit with strangers who want a table of this size and these options.
      description: 'The game starts once the table is full and every seat has shown life, so follow it. If it is
        cancelled

        with the reason `requeue`, ask again. Sent again with no `Idempotency-Key`, this gives the table at

        which I wait or play. With a new key, it finds another game beside one that I am playing.


        For the role `player`.'
      parameters:
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/QuickMatch'}
      responses:
        '200':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/join:
    post:
      operationId: join_game
      tags: [lobbies]
      summary: Take the next seat. A private game needs its invite code.
      description: 'At a table that an app seated, only those players may sit, and they need no code to come back.
        At a

        tournament''s table, this checks the player in.'
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Invitation'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrGameFullOrAlreadySeededOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/seed:
    post:
      operationId: add_seed
      tags: [lobbies]
      summary: Mix a seed of my own into the shuffle, so that the server cannot have chosen the deal.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Seed'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrAlreadySeededOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/ready:
    post:
      operationId: answer_ready_check
      tags: [lobbies]
      summary: Reveal my sealed seed, while the view has a `ready_check`. The last to do so deals.
      description: 'A device that does not hold the seed answers `without_seed`. That keeps the seat, and the check
        is held

        again with everyone''s next seed.'
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Ready'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/StalePromptOrAlreadySeeded'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequestOrIllegalAction'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/leave:
    post:
      operationId: leave_game
      tags: [lobbies]
      summary: Leave the lobby. It is refused after the start, so that a slow request never concedes a game.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobby'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/players/{player_id}:
    delete:
      operationId: remove_player
      tags: [lobbies]
      summary: Remove a player or bot from the lobby, for good. For the host, or the game's app.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobby'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/bots:
    post:
      operationId: add_bot
      tags: [lobbies]
      summary: Seat a bot. For the host, or the game's app. A game with a bot counts in no standings.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrGameFullOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/start:
    post:
      operationId: start_game
      tags: [lobbies]
      summary: Deal. For the host, or the game's app.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Start'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrNotEnoughPlayers'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/rematch:
    post:
      operationId: rematch
      tags: [lobbies]
      summary: Sit down to play this game's players again.
      description: 'The first to ask opens a private lobby with the same options and bots, and the others join it
        by asking

        too. It starts when all are seated, or when its host starts it. The reply is the new game''s.'
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Rematch'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrNotOverOrGameFullOrAlreadySeededOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: get_rematch
      tags: [lobbies]
      summary: See whether anyone has asked for a rematch.
      description: It is not found once it has started without me, or if I may not sit at it.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameSummary'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOver'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: withdraw_rematch
      tags: [lobbies]
      summary: Take back my wish for a rematch. The offer stands for as long as anyone else waits in its lobby.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrNotOver'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/actions:
    post:
      operationId: act
      tags: [play]
      summary: Answer a prompt.
      description: 'The reply holds every event after the prompt''s id. Sending the same answer again, however much
        later,

        appends nothing and succeeds.'
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Action'}
      responses:
        '200':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this answer was already in the log.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/TooLateOrStalePromptOrNotPlaying'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequestOrIllegalAction'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/concede:
    post:
      operationId: concede
      tags: [play]
      summary: Give up, and be eliminated.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Concession'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlaying'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/back:
    post:
      operationId: come_back
      tags: [play]
      summary: Stop being away.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlayingOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}:
    get:
      operationId: get_view
      tags: [play]
      summary: Show a game, now or at a past event.
      description: When staff see cards of a running game, the read is noted in its annex.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: query
        name: seat
        description: See the game as this seat. Another's needs a game that is over, or a live staff key.
        schema: {type: integer, minimum: 0, maximum: 2147483647}
        required: false
      - in: query
        name: reveal
        description: See every hand and the draw pile, under the same rule as another's `seat`.
        schema:
          type: string
          enum: [all]
        required: false
      - in: query
        name: at
        description: The view after this event, rounded up to the end of its append.
        schema: {type: integer, minimum: 1, maximum: 9007199254740991, format: int64}
        required: false
      - in: header
        name: If-None-Match
        description: The `ETag` of the view that the client has.
        schema: {type: string}
      responses:
        '200':
          description: Success.
          headers:
            ETag:
              description: 'Weak: it leaves out `server_time_ms`.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/View'}
        '304':
          description: The view has not changed.
          headers:
            ETag:
              description: 'Weak: it leaves out `server_time_ms`.'
              schema: {type: string}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/HistoryChangedOrLimitReached'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/events:
    get:
      operationId: get_events
      tags: [play]
      summary: Get the events after a cursor, waiting for one if asked to.
      description: A game that is over is answered at once, since nothing more can come.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: query
        name: seat
        description: See the game as this seat. Another's needs a game that is over, or a live staff key.
        schema: {type: integer, minimum: 0, maximum: 2147483647}
        required: false
      - in: query
        name: reveal
        description: See every hand and the draw pile, under the same rule as another's `seat`.
        schema:
          type: string
          enum: [all]
        required: false
      - in: query
        name: after
        description: The last event that the client has.
        schema: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: after_hash
        description: That event's hash, to be told `history_changed` if it was replaced.
        schema: {type: string, pattern: '^[0-9a-f]{64}$'}
        required: false
      - in: query
        name: wait_ms
        description: With nothing new, wait this long for an event.
        schema: {type: integer, default: 0, minimum: 0, maximum: 30000, format: int64}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/HistoryChangedOrLimitReached'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/stream:
    get:
      operationId: stream_game
      tags: [play]
      summary: Follow a game as server-sent events.
      description: 'Each `update` event has the view''s version as its `id` and an Update as its `data`. The first
        comes at

        once, and a comment every 15 s shows that the line is alive. The stream ends after the game does. A

        `problem` event, with a Problem as its `data`, says why it ends early. After any other end, reconnect.

        If asked for, a `presence` event has a Presence as its `data`.'
      security:
      - token: []
      - {}
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: query
        name: ticket
        description: In place of the Authorization header, for a browser.
        schema: {type: string}
        required: false
      - in: query
        name: compress
        description: 'With `Accept-Encoding: gzip`: one gzip stream, flushed after each event.'
        schema: {type: boolean}
        required: false
      - in: query
        name: heartbeat_ms
        description: The longest silence. More than the server's own is taken as that.
        schema: {type: integer, minimum: 1000, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: after
        description: The last event that the client has.
        schema: {type: integer, default: 0, minimum: 0, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: after_hash
        description: That event's hash, to be told `history_changed` if it was replaced.
        schema: {type: string, pattern: '^[0-9a-f]{64}$'}
        required: false
      - in: query
        name: presence
        description: Add a `presence` event now and at each change.
        schema: {type: boolean}
        required: false
      - in: header
        name: Last-Event-ID
        description: Overrides `after` and `after_hash`.
        schema: {type: string}
      responses:
        '200':
          description: Success.
          content:
            text/event-stream:
              schema: {$ref: '#/components/schemas/StreamEvent'}
        '204': {description: The game is over and the client has every event. Do not reconnect.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/HistoryChanged'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/tickets:
    post:
      operationId: create_stream_ticket
      tags: [play]
      summary: Get a ticket that opens this game's stream for the next minute, with no header.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '201':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ticket'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/stream:
    get:
      operationId: stream_my_games
      tags: [following]
      summary: Follow all my games, and get notices, as server-sent events.
      description: 'A `game` event has a GameSummary as its `data`: first one for each open game, and then one whenever
        I am

        seated or unseated, the cards are dealt, I must act, or the game ends. A `notice` event has a Notice. A

        `problem` event says why the stream ends. After any other end, reconnect with the last `id`.


        For the role `player`.'
      security:
      - token: []
      - {}
      parameters:
      - in: query
        name: ticket
        description: In place of the Authorization header, for a browser.
        schema: {type: string}
        required: false
      - in: query
        name: compress
        description: 'With `Accept-Encoding: gzip`: one gzip stream, flushed after each event.'
        schema: {type: boolean}
        required: false
      - in: query
        name: heartbeat_ms
        description: The longest silence. More than the server's own is taken as that.
        schema: {type: integer, minimum: 1000, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: after
        description: The last `id` that the client has.
        schema: {type: string, pattern: '^[0-9]{1,16}-[0-9]{1,16}$'}
        required: false
      - in: header
        name: Last-Event-ID
        description: Overrides `after`.
        schema: {type: string}
      responses:
        '200':
          description: Success.
          content:
            text/event-stream:
              schema: {$ref: '#/components/schemas/PlayerStreamEvent'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/tickets:
    post:
      operationId: create_my_stream_ticket
      tags: [following]
      summary: Get a ticket that opens my own stream for the next minute, with no header.
      description: For the role `player`.
      responses:
        '201':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ticket'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/presence:
    get:
      operationId: get_presence
      tags: [following]
      summary: See which seats are connected, on any web process. It is not in the log, and proves nothing.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Presence'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/watch:
    get:
      operationId: list_games_to_watch
      tags: [following]
      summary: List the public games that are being played, newest first.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameSummaryPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/lobbies:
    get:
      operationId: list_lobbies
      tags: [lists]
      summary: List the public lobbies with a free seat, newest first.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameSummaryPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/games:
    get:
      operationId: list_my_games
      tags: [lists]
      summary: List my games that are not over, those waiting on me first.
      description: For the role `player`.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameSummaryPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{player_id}/history:
    get:
      operationId: list_player_history
      tags: [lists]
      summary: List a player's games that are over, latest first. Private ones show only to those who may see them.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/GameSummaryPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{player_id}/statistics:
    get:
      operationId: get_player_statistics
      tags: [lists]
      summary: Show a player's statistics.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Statistics'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/standings:
    get:
      operationId: list_standings
      tags: [lists]
      summary: Rank the players. Games with bots and voided games do not count, and each app has its own standings.
      description: Among open sign-ups only public games count, and only the first five of the same players in a
        UTC day.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      - in: query
        name: label
        description: Only games that their app gave this label.
        schema: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9._:/-]{0,63}$'}
        required: false
      - in: query
        name: since_ms
        description: Only games that ended (or, if not over, were created) at this time or later.
        schema: {type: integer, minimum: 0, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: until_ms
        description: Only games from before this time.
        schema: {type: integer, minimum: 0, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: order
        description: By most wins, or by most games played.
        schema:
          type: string
          default: wins
          enum: [wins, played]
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StandingPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/record:
    get:
      operationId: get_record
      tags: [audit]
      summary: Get the whole of a game that is over, with every secret. For its players, its app and staff.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Record'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/verdict:
    get:
      operationId: get_verdict
      tags: [audit]
      summary: Have the server verify the record. To rely on nobody, run `ninelives verify` on it instead.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Verdict'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/annex:
    get:
      operationId: get_annex
      tags: [audit]
      summary: 'Show what happened around a game: refused actions, staff reads, disputes and rulings.'
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Annex'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/records:
    get:
      operationId: export_records
      tags: [audit]
      summary: Stream the Records of games that are over, one a line, latest first.
      description: 'A line that is a Problem names a game that could not be given or, as the last line, says why
        the

        stream stopped short.


        For the role `auditor` or `operator`.'
      parameters:
      - in: query
        name: label
        description: Only games that their app gave this label.
        schema: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9._:/-]{0,63}$'}
        required: false
      - in: query
        name: since_ms
        description: Only games that ended (or, if not over, were created) at this time or later.
        schema: {type: integer, minimum: 0, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: until_ms
        description: Only games from before this time.
        schema: {type: integer, minimum: 0, maximum: 9007199254740991, format: int64}
        required: false
      - in: query
        name: player_id
        description: Only this player's games.
        schema: {type: string, pattern: '^[0-9a-z]{1,64}$'}
        required: false
      - in: query
        name: status
        description: Both by default. Any of finished, cancelled, with commas between.
        schema: {type: string}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/x-ndjson:
              schema: {type: string}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/signing-keys:
    get:
      operationId: list_signing_keys
      tags: [audit]
      summary: List the public keys that have signed receipts here.
      security: []
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SigningKeys'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/pause:
    post:
      operationId: pause_game
      tags: [audit]
      summary: Stop a running game's clock, for 24 hours at most. For staff, or its tournament's organiser.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlaying'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/resume:
    post:
      operationId: resume_game
      tags: [audit]
      summary: Resume a paused game. The open prompt gets back the time that it had left. For referees.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlaying'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/forfeit:
    post:
      operationId: forfeit_seat
      tags: [audit]
      summary: Put a seat out of a running game. For staff, the game's app, or its tournament's organiser.
      description: The log names who did it. A referee's forfeit also ends a pause. Rules version 1 has no forfeit.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Forfeit'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlaying'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/cancel:
    post:
      operationId: cancel_game
      tags: [audit]
      summary: End a lobby or a running game with no winner. For the game's app, or an operator.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlaying'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/disputes:
    post:
      operationId: open_dispute
      tags: [disputes]
      summary: Dispute an event of my game, during it or afterwards.
      description: 'A referee or the game''s app may open one too, except in rules version 1.

        It has no complainant.'
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewDispute'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Dispute'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlayingOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_game_disputes
      tags: [disputes]
      summary: List a game's disputes. Until it is over, a player sees only their own.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: query
        name: with_staff
        description: False leaves out those that referees opened, which have no complainant.
        schema: {type: boolean, default: true}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DisputePage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/disputes/{dispute_id}:
    get:
      operationId: get_dispute_report
      tags: [disputes]
      summary: Gather the evidence on a dispute.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: path
        name: dispute_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DisputeReport'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/disputes/{dispute_id}/ruling:
    post:
      operationId: rule_on_dispute
      tags: [disputes]
      summary: Rule on a dispute, once and for all. For referees and the game's app. A repeat succeeds.
      description: 'A dispute that was ruled on during play takes one more ruling after the end, to

        void the result. The reply is then a new dispute, which carries it on.'
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      - in: path
        name: dispute_id
        schema: {type: string}
        required: true
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewRuling'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Dispute'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOverOrAlreadyRuled'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/disputes:
    get:
      operationId: list_disputes
      tags: [disputes]
      summary: List the disputes of every game, oldest first. An app, or a key confined to one, gets that app's.
      description: For the role `app` or `auditor` or `operator`.
      parameters:
      - in: query
        name: with_staff
        description: False leaves out those that referees opened, which have no complainant.
        schema: {type: boolean, default: true}
        required: false
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      - in: query
        name: status
        description: Which disputes to list.
        schema:
          type: string
          default: open
          enum: [open, ruled]
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DisputePage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/ledger:
    get:
      operationId: get_ledger
      tags: [ledger]
      summary: 'Describe the ledger: a signed log of every game''s creation, deal, ending and later annex heads.'
      security: []
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ledger'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/ledger/checkpoint:
    get:
      operationId: get_checkpoint
      tags: [ledger]
      summary: 'Get the ledger''s latest checkpoint. Keep it: every later one must carry on from it.'
      security: []
      responses:
        '200':
          description: Success.
          content:
            text/plain:
              schema: {type: string}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/ledger/tile/{name}:
    get:
      operationId: get_tile
      tags: [ledger]
      summary: Get a tile of hashes, such as `0/x001/234`, or a bundle of entries, such as `entries/000.p/7`.
      security: []
      parameters:
      - in: path
        name: name
        schema: {type: string}
        required: true
      - in: header
        name: If-None-Match
        description: The `ETag` of the tile that the client has.
        schema: {type: string}
      responses:
        '200':
          description: Success.
          content:
            application/octet-stream:
              schema: {type: string}
        '304': {description: It has not changed.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '404': {$ref: '#/components/responses/NotFound'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/proof:
    get:
      operationId: get_proof
      tags: [ledger]
      summary: Prove that a game's ending, and the latest head of its annex, are in the ledger.
      description: For anyone who may see the game. It waits a moment for what has only just happened.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Proofs'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotOver'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games/{game_id}/bundle:
    get:
      operationId: get_bundle
      tags: [ledger]
      summary: Get a game's record, its proof and my receipts, as one file. For its players, its app and staff.
      parameters:
      - in: path
        name: game_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Bundle'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/ratings:
    get:
      operationId: list_ratings
      tags: [ratings]
      summary: Rank the players by rating. Each app has its own ratings, as do the open sign-ups.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RatingPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{player_id}/rating:
    get:
      operationId: get_player_rating
      tags: [ratings]
      summary: Show a player's rating and rank.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Rating'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{player_id}/rating/history:
    get:
      operationId: list_player_rating_history
      tags: [ratings]
      summary: List a player's rated games and what each changed, latest first. For them, their app and staff.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RatedGamePage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments:
    post:
      operationId: create_tournament
      tags: [tournaments]
      summary: Organise a tournament. An organiser who wants to play joins it like anyone else.
      description: For the role `app` or `player`.
      parameters:
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewTournament'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_tournaments
      tags: [tournaments]
      summary: List tournaments, newest first. A player gets the public ones, an app its own, and staff all.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      - in: query
        name: mine
        description: Those that I organise or have entered.
        schema: {type: boolean}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TournamentSummaryPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Suspended'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}:
    get:
      operationId: get_tournament
      tags: [tournaments]
      summary: Show a tournament, its round's tables and its standings. A public one needs no token.
      security:
      - token: []
      - {}
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      - in: query
        name: round
        description: Show this round's tables.
        schema: {type: integer, minimum: 1, maximum: 20}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: amend_tournament
      tags: [tournaments]
      summary: Correct a tournament's name or starting time, before its start. For the organiser.
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentChange'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}/rounds:
    get:
      operationId: list_tournament_rounds
      tags: [tournaments]
      summary: List every round so far, with each table's places, points and ending.
      security:
      - token: []
      - {}
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TournamentRoundPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}/standings.csv:
    get:
      operationId: get_tournament_standings_csv
      tags: [tournaments]
      summary: Get a tournament's standings for a spreadsheet.
      security:
      - token: []
      - {}
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            text/csv:
              schema: {type: string}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}/record:
    get:
      operationId: get_tournament_record
      tags: [tournaments]
      summary: Get a tournament's signed chain. Once it is over, this shows the seed behind its seating.
      security:
      - token: []
      - {}
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TournamentRecord'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}/join:
    post:
      operationId: join_tournament
      tags: [tournaments]
      summary: Enter, at any time before the last round is seated. The organising app may enter its players.
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Entrant'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrGameFullOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}/withdraw:
    post:
      operationId: withdraw_from_tournament
      tags: [tournaments]
      summary: Be seated no more, and keep my points.
      description: 'A player whom the organiser names is removed: they forfeit their game, rank last and cannot
        come back.'
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Entrant'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlaying'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}/start:
    post:
      operationId: start_tournament
      tags: [tournaments]
      summary: Seat the first round now. The others follow by themselves. For the organiser.
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotInLobbyOrNotEnoughPlayers'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}/cancel:
    post:
      operationId: cancel_tournament
      tags: [tournaments]
      summary: End a tournament and its running games. For its organiser, its app or an operator.
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tournament'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/NotPlaying'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tournaments/{tournament_id}/disputes:
    get:
      operationId: list_tournament_disputes
      tags: [tournaments]
      summary: List the disputes at a tournament's tables, oldest first. For its organiser, its app and staff.
      parameters:
      - in: path
        name: tournament_id
        schema: {type: string}
        required: true
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      - in: query
        name: status
        description: Which disputes to list.
        schema:
          type: string
          default: open
          enum: [open, ruled]
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DisputePage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/blocks/{player_id}:
    put:
      operationId: block_player
      tags: [moderation]
      summary: Block a player, so that neither of us can sit down with the other.
      description: 'In a lobby that we share, they are removed if I am its host, and otherwise I leave.


        For the role `player`.'
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: unblock_player
      tags: [moderation]
      summary: Unblock a player. It succeeds whether or not they were blocked.
      description: For the role `player`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/me/blocks:
    get:
      operationId: list_my_blocks
      tags: [moderation]
      summary: List the players whom I have blocked, oldest first.
      description: For the role `player`.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BlockPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports:
    post:
      operationId: report_player
      tags: [moderation]
      summary: Report a player to staff and to our app.
      description: For the role `player`.
      parameters:
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewReport'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Report'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/ForbiddenOrSuspended'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/GameDamagedOrInternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_reports
      tags: [moderation]
      summary: List reports, oldest first. Staff get all, and an app or a confined key that app's.
      description: For the role `app` or `auditor` or `operator`.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      - in: query
        name: status
        description: Which reports to list.
        schema:
          type: string
          default: open
          enum: [open, closed]
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReportPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/reports/{report_id}/close:
    post:
      operationId: close_report
      tags: [moderation]
      summary: Take a report off the queue. Sending the same again succeeds.
      description: For the role `app` or `auditor` or `operator`.
      parameters:
      - in: path
        name: report_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReportClosing'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Report'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/AlreadyRuled'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/suspensions:
    get:
      operationId: list_suspensions
      tags: [moderation]
      summary: List who is suspended now, latest first. Staff get all, and an app or a confined key that app's.
      description: For the role `app` or `auditor` or `operator`.
      parameters:
      - in: query
        name: cursor
        description: The `next_cursor` of the page before.
        schema: {type: string, pattern: '^[0-9a-z.]{1,80}$'}
        required: false
      - in: query
        name: limit
        description: The most items to give.
        schema: {type: integer, default: 20, minimum: 1, maximum: 100}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SuspendedPlayerPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{player_id}/moderation:
    get:
      operationId: get_player_moderation
      tags: [moderation]
      summary: Show whether a player is suspended, and what each moderator has done to them.
      description: For the role `app` or `auditor` or `operator`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ModeratedPlayer'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{player_id}:
    patch:
      operationId: rename_player
      tags: [moderation]
      summary: Change a player's name, lock it, or unlock it.
      description: For the role `app` or `operator`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Renaming'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ModeratedPlayer'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{player_id}/suspend:
    post:
      operationId: suspend_player
      tags: [moderation]
      summary: Suspend a player, in place of any suspension that they have.
      description: 'They leave their lobbies, tournaments and the rankings, and forfeit their running games. Every
        route but

        `DELETE /v1/me` answers them with `suspended`.


        For the role `app` or `operator`.'
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewSuspension'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ModeratedPlayer'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/players/{player_id}/reinstate:
    post:
      operationId: reinstate_player
      tags: [moderation]
      summary: End a player's suspension. They are ranked again, with the results that they had.
      description: For the role `app` or `operator`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reinstatement'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ModeratedPlayer'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/app/players:
    post:
      operationId: create_app_player
      tags: [apps]
      summary: Create the player for one of the app's users, or get the one that they have.
      description: 'If the user''s last player was erased while suspended, or with a locked name, the new one starts
        so.


        For the role `app`.'
      parameters:
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewAppPlayer'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '200':
          description: This user already has a player, who is left as they are.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/app/players/{player_id}:
    get:
      operationId: get_app_player
      tags: [apps]
      summary: Show one of the app's players.
      description: For the role `app`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    patch:
      operationId: rename_app_player
      tags: [apps]
      summary: Change a player's name. A locked one changes only if `name_locked` is sent too.
      description: For the role `app`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AppPlayerName'}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: erase_app_player
      tags: [apps]
      summary: Erase a player, as `DELETE /v1/me` does, and their tie to the app's user. A repeat succeeds.
      description: For the role `app`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/app/players/{player_id}/tokens:
    post:
      operationId: issue_app_player_token
      tags: [apps]
      summary: Issue a token for one of a player's devices.
      description: For the role `app`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewToken'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/IssuedToken'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_app_player_tokens
      tags: [apps]
      summary: List a player's tokens.
      description: For the role `app`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TokenPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/app/players/{player_id}/tokens/{token_id}:
    delete:
      operationId: revoke_app_player_token
      tags: [apps]
      summary: Revoke one of a player's tokens.
      description: For the role `app`.
      parameters:
      - in: path
        name: player_id
        schema: {type: string}
        required: true
      - in: path
        name: token_id
        schema: {type: string}
        required: true
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/app/games:
    post:
      operationId: create_app_game
      tags: [apps]
      summary: Open a lobby with the app's players seated, and start it if asked to.
      description: 'The app''s key also works on the game''s own routes: to start it, seat bots, remove players,
        cancel it,

        watch it as a spectator does, and get its record.


        For the role `app`.'
      parameters:
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewAppGame'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/NotInLobbyOrNotEnoughPlayersOrLimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/app/webhooks:
    post:
      operationId: create_webhook
      tags: [apps]
      summary: Be told of what happens in any of the app's games.
      description: For the role `app`.
      parameters:
      - in: header
        name: Idempotency-Key
        description: 'Makes a retry safe: for 24 hours, the same caller, key and body get the same result.'
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewWebhook'}
      responses:
        '201':
          description: Success.
          headers:
            Idempotent-Replayed:
              description: '`true` if this key had been used before.'
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RegisteredWebhook'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/LimitReached'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list_webhooks
      tags: [apps]
      summary: List the app's webhooks.
      description: For the role `app`.
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookPage'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/app/webhooks/{webhook_id}/enable:
    post:
      operationId: enable_webhook
      tags: [apps]
      summary: Switch a webhook on again, with the secret that it had. What it missed is not sent.
      description: For the role `app`.
      parameters:
      - in: path
        name: webhook_id
        schema: {type: string}
        required: true
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Webhook'}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/app/webhooks/{webhook_id}:
    delete:
      operationId: delete_webhook
      tags: [apps]
      summary: Delete a webhook, and drop the messages that wait for it.
      description: For the role `app`.
      parameters:
      - in: path
        name: webhook_id
        schema: {type: string}
        required: true
      responses:
        '204': {description: Success.}
        '400': {$ref: '#/components/responses/MalformedJsonOrMalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/catalogue:
    get:
      operationId: get_catalogue
      tags: [catalogue]
      summary: Get each card's name and text, a sentence for each event, and a player's wording for each error.
      security: []
      parameters:
      - in: header
        name: If-None-Match
        description: The `ETag` of the catalogue that the client has.
        schema: {type: string}
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Catalogue'}
        '304': {description: It has not changed.}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /healthz:
    get:
      operationId: get_health
      tags: [operations]
      summary: Show that the process is alive, whatever the state of Redis.
      security: []
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /readyz:
    get:
      operationId: get_readiness
      tags: [operations]
      summary: Show that Redis answers, and that the process is not shutting down.
      security: []
      parameters:
      - in: query
        name: writable
        description: Be unready, too, while Redis refuses writes.
        schema: {type: boolean}
        required: false
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '422': {$ref: '#/components/responses/InvalidRequest'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /metrics:
    get:
      operationId: get_metrics
      tags: [operations]
      summary: Get the Prometheus metrics of every process. Those of other processes are up to 5 s old.
      description: For the role `operator`.
      responses:
        '200':
          description: Success.
          content:
            text/plain:
              schema: {type: string}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /docs:
    get:
      operationId: get_docs
      tags: [operations]
      summary: Browse and try this API.
      security: []
      responses:
        '200':
          description: Success.
          content:
            text/html:
              schema: {type: string}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /openapi.json:
    get:
      operationId: get_openapi
      tags: [operations]
      summary: Get this document.
      security: []
      responses:
        '200':
          description: Success.
          content:
            application/json:
              schema: {type: object}
        '400': {$ref: '#/components/responses/MalformedRequest'}
        '500': {$ref: '#/components/responses/InternalError'}
        '503': {$ref: '#/components/responses/Unavailable'}
openapi: 3.1.0
components:
  schemas:
    Account:
      type: object
      properties:
        id: {type: string}
        name:
          type: [string, 'null']
        role:
          type: string
          description: One of `player`, `auditor`, `operator`, `app`; more may be added.
          x-extensible-enum: [player, auditor, operator, app]
        created_ms: {type: integer, format: int64}
        app_id:
          type: [string, 'null']
        external_id:
          type: [string, 'null']
          description: The app's own id for this player.
        live: {type: boolean, description: Whether this staff key may see the cards of a running game.}
        name_locked: {type: boolean, description: 'A moderator has locked the name, so that the player cannot change
            it.'}
      required: [app_id, created_ms, external_id, id, live, name, role]
      description: A player, or the key of a member of staff or of an app.
    Action:
      type: object
      properties:
        type:
          type: string
          description: What the seat does.
          x-extensible-enum: [play, draw, nope, allow, give, place_kitten]
        prompt:
          type: integer
          minimum: 0
          maximum: 2147483647
          description: The id of the prompt that this answers.
          examples: [17]
        cards:
          type: [array, 'null']
          minItems: 0
          maxItems: 56
          description: For `play`.
          items:
            type: string
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        target:
          type: [integer, 'null']
          minimum: 0
          maximum: 2147483647
          description: 'For a Favor, pair or triple: the opponent''s seat.'
        named:
          type: [string, 'null']
          description: 'For a triple: the card demanded.'
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        card:
          type: [string, 'null']
          description: For `give`.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        position:
          type: [integer, 'null']
          minimum: 0
          maximum: 2147483647
          description: 'For `place_kitten`: 0 is the top.'
        think_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 2147483647
          description: From showing the prompt to the player's choice.
          format: int64
        signed:
          anyOf:
          - {$ref: '#/components/schemas/MoveSignature'}
          - {type: 'null'}
      required: [prompt, type]
      additionalProperties: false
      description: 'An answer to a prompt: the `body` of one of `you.actions`, and a value from each `choose` list.'
      examples:
      - type: play
        prompt: 17
        cards: [tacocat, tacocat]
        target: 1
    ActionRefusedData:
      type: object
      properties:
        seat: {type: integer}
        game_seq: {type: integer}
        prompt: {type: integer}
        code: {type: string}
        received_ms: {type: integer, format: int64}
        late_by_ms:
          type: [integer, 'null']
          format: int64
        think_ms:
          type: [integer, 'null']
          format: int64
      required: [code, game_seq, late_by_ms, prompt, received_ms, seat]
      description: '`action_refused`, versions 1 to 3, of which the later add the optional fields. A seat''s action
        was refused with `code`. `late_by_ms` is set if it missed its prompt''s deadline.'
    ActionRefusedSecret:
      type: object
      properties:
        action: {$ref: '#/components/schemas/RecordedAction'}
        signed:
          anyOf:
          - {$ref: '#/components/schemas/RecordedSigned'}
          - {type: 'null'}
      required: [action]
      description: The `secret.data` of `action_refused`.
    Annex:
      type: object
      properties:
        events:
          type: array
          items: {$ref: '#/components/schemas/AnnexEvent'}
        receipt:
          anyOf:
          - {$ref: '#/components/schemas/Receipt'}
          - {type: 'null'}
        staff:
          type: array
          description: The staff keys that the events name.
          items: {$ref: '#/components/schemas/StaffName'}
      required: [events, receipt, staff]
      description: Until the game is over a player gets only their own entries, and no receipt.
    AnnexEvent:
      type: object
      properties:
        seq:
          type: [integer, 'null']
        type:
          type: string
          description: One of `game_created`, `stakes_set`, `player_checked_in`, `check_in_closed`, `roll_called`,
            `bots_requested`, `player_joined`, `seed_added`, `player_left`, `player_removed`, `seed_sealed`, `ready_check_opened`,
            `seed_revealed`, `seed_withheld`, `reveal_missed`, `ready_check_failed`, `lobby_extended`, `game_started`,
            `hand_dealt`, `pile_dealt`, `turn_opened`, `cards_played`, `nope_window_opened`, `nope_played`, `play_allowed`,
            `nope_window_closed`, `pile_shuffled`, `future_seen`, `favor_asked`, `card_given`, `card_stolen`, `card_demanded`,
            `play_fizzled`, `card_drawn`, `kitten_defused`, `kitten_placed`, `player_exploded`, `player_conceded`,
            `player_forfeited`, `move_signed`, `player_went_away`, `player_returned`, `prompt_extended`, `game_paused`,
            `game_resumed`, `game_finished`, `game_cancelled`, `action_refused`, `secrets_read`, `dispute_opened`,
            `dispute_opened_by_staff`, `dispute_ruled`; more may be added.
          x-extensible-enum: [game_created, stakes_set, player_checked_in, check_in_closed, roll_called, bots_requested,
            player_joined, seed_added, player_left, player_removed, seed_sealed, ready_check_opened, seed_revealed,
            seed_withheld, reveal_missed, ready_check_failed, lobby_extended, game_started, hand_dealt, pile_dealt,
            turn_opened, cards_played, nope_window_opened, nope_played, play_allowed, nope_window_closed, pile_shuffled,
            future_seen, favor_asked, card_given, card_stolen, card_demanded, play_fizzled, card_drawn, kitten_defused,
            kitten_placed, player_exploded, player_conceded, player_forfeited, move_signed, player_went_away, player_returned,
            prompt_extended, game_paused, game_resumed, game_finished, game_cancelled, action_refused, secrets_read,
            dispute_opened, dispute_opened_by_staff, dispute_ruled]
        v: {type: integer, description: The version of the type's shape.}
        at_ms: {type: integer, format: int64}
        data:
          type: object
          description: Its shape is the schema named for the type, ending in `Data`, as `CardDrawnData`.
          patternProperties:
            ? ''
            : {}
        secret:
          description: Null if the event has none, or it is not for this viewer.
          anyOf:
          - {$ref: '#/components/schemas/Secret'}
          - {type: 'null'}
        sealed:
          type: [string, 'null']
          description: SHA-256 of the canonical secret.
        hash:
          type: [string, 'null']
      required: [at_ms, data, hash, sealed, secret, seq, type, v]
      description: Until the game is over a player is not told an entry's place, which would count the others.
    AnnexReceipt:
      type: object
      properties:
        kind:
          type: string
          description: One of `ninelives-annex-event-receipt/1`; more may be added.
          x-extensible-enum: [ninelives-annex-event-receipt/1]
        key_id: {type: string}
        game_id: {type: string}
        type: {type: string}
        v: {type: integer}
        at_ms: {type: integer, format: int64}
        data:
          type: object
          description: The event's fields, secret ones included.
          patternProperties:
            ? ''
            : {}
        signature: {type: string}
      required: [at_ms, data, game_id, key_id, kind, signature, type, v]
      description: Proof that the annex took an event. Keep it for `ninelives verify --receipt`.
    AppPlayerName:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 40
          description: In any script, emoji included. Counted in code points.
          examples: [Player one]
        name_locked:
          type: [boolean, 'null']
          description: Whether the player is kept from changing it. Unchanged by default.
      required: [name]
      additionalProperties: false
    Authorship:
      type: object
      properties:
        seat: {type: integer}
        keys:
          type: array
          description: Until the game is over, only for a seat whose cards you are shown.
          items: {$ref: '#/components/schemas/KeyUse'}
        unsigned:
          type: array
          description: The moves that no key signed. They rest on the server's word.
          items: {type: integer}
      required: [keys, seat, unsigned]
      description: Who signed a seat's moves. The key that signed the most is its usual one.
    Block:
      type: object
      properties:
        player_id: {type: string}
        name:
          type: [string, 'null']
        blocked_ms: {type: integer, format: int64}
      required: [blocked_ms, name, player_id]
    BlockPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Block'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    BotsRequestedData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        after_ms:
          type: [integer, 'null']
          format: int64
      required: [after_ms, player_id, seat]
      description: '`bots_requested`, version 1. A quick matcher will play bots `after_ms` after they sat down.
        Null takes that back.'
    Bundle:
      type: object
      properties:
        format:
          type: string
          description: One of `ninelives-record/1`; more may be added.
          x-extensible-enum: [ninelives-record/1]
        game_id: {type: string}
        server_seed: {type: string}
        events:
          type: array
          items: {$ref: '#/components/schemas/Event'}
        receipt: {$ref: '#/components/schemas/Receipt'}
        annex: {description: 'A second chain: refused actions, staff reads, disputes and rulings.', $ref: '#/components/schemas/Chain'}
        voided: {type: boolean}
        public_keys:
          type: array
          description: The server's, in hex, as `/v1/signing-keys` lists them.
          items: {type: string}
        proof:
          description: Null if the game's ending is not in the ledger yet.
          anyOf:
          - {$ref: '#/components/schemas/Proofs'}
          - {type: 'null'}
        receipts:
          type: array
          description: For the caller's refused actions and disputes, and the rulings on those.
          items: {$ref: '#/components/schemas/AnnexReceipt'}
      required: [annex, events, format, game_id, proof, public_keys, receipt, receipts, server_seed, voided]
      description: A record with what proves it. `ninelives verify` checks all of it.
    CancellationNews:
      type: object
      properties:
        tournament_id: {type: string}
        version: {type: integer, description: The tournament's version then.}
        reason:
          type: string
          description: One of `organiser`, `app`, `operator`, `too_few_players`, `no_games_played`, `idle`; more
            may be added.
          x-extensible-enum: [organiser, app, operator, too_few_players, no_games_played, idle]
      required: [reason, tournament_id, version]
    CardDemandedData:
      type: object
      properties:
        seat: {type: integer}
        target: {type: integer}
        named:
          type: string
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        hit: {type: boolean}
      required: [hit, named, seat, target]
      description: '`card_demanded`, version 1. A triple named a card. On a hit, one copy moved from `target`.'
    CardDrawnData:
      type: object
      properties:
        seat: {type: integer}
        prompt: {type: integer}
        by:
          type: string
          description: One of `player`, `deadline`; more may be added.
          x-extensible-enum: [player, deadline]
        think_ms:
          type: [integer, 'null']
          format: int64
      required: [by, prompt, seat]
      description: '`card_drawn`, versions 1 to 2, of which the later add the optional fields. A seat drew the top
        card.'
    CardDrawnSecret:
      type: object
      properties:
        card:
          type: string
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [card]
      description: The `secret.data` of `card_drawn`.
    CardGivenData:
      type: object
      properties:
        seat: {type: integer}
        prompt: {type: integer}
        by:
          type: string
          description: One of `player`, `deadline`; more may be added.
          x-extensible-enum: [player, deadline]
        think_ms:
          type: [integer, 'null']
          format: int64
        to: {type: integer}
      required: [by, prompt, seat, to]
      description: '`card_given`, versions 1 to 2, of which the later add the optional fields. A seat answered a
        Favor.'
    CardGivenSecret:
      type: object
      properties:
        card:
          type: string
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [card]
      description: The `secret.data` of `card_given`.
    CardStolenData:
      type: object
      properties:
        seat: {type: integer}
        target: {type: integer}
      required: [seat, target]
      description: '`card_stolen`, version 1. A pair took a random card from `target`.'
    CardStolenSecret:
      type: object
      properties:
        card:
          type: string
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [card]
      description: The `secret.data` of `card_stolen`.
    CardText:
      type: object
      properties:
        id:
          type: string
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        name: {type: string}
        copies: {type: integer, description: In the whole deck.}
        text: {type: string}
      required: [copies, id, name, text]
    CardsPlayedData:
      type: object
      properties:
        seat: {type: integer}
        prompt: {type: integer}
        by:
          type: string
          description: One of `player`, `deadline`; more may be added.
          x-extensible-enum: [player, deadline]
        think_ms:
          type: [integer, 'null']
          format: int64
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        target:
          type: [integer, 'null']
        named:
          type: [string, 'null']
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [by, cards, named, prompt, seat, target]
      description: '`cards_played`, versions 1 to 2, of which the later add the optional fields. A card or a combination
        was laid. It has no effect until its Nope window closes.'
    Catalogue:
      type: object
      properties:
        cards:
          type: array
          items: {$ref: '#/components/schemas/CardText'}
        events:
          type: array
          items: {$ref: '#/components/schemas/EventTemplate'}
        errors:
          type: array
          items: {$ref: '#/components/schemas/ErrorText'}
      required: [cards, errors, events]
      description: In English. Ids, types, keys and codes are stable, and the words may change.
    Chain:
      type: object
      properties:
        events:
          type: array
          items: {$ref: '#/components/schemas/Event'}
        receipt:
          description: Null while there are no events.
          anyOf:
          - {$ref: '#/components/schemas/Receipt'}
          - {type: 'null'}
      required: [events, receipt]
    ChangeNews:
      type: object
      properties:
        tournament_id: {type: string}
        version: {type: integer, description: The tournament's version then.}
        starts_at_ms:
          type: [integer, 'null']
          format: int64
      required: [starts_at_ms, tournament_id, version]
    CheckIn:
      type: object
      properties:
        waiting_for:
          type: array
          items: {type: integer}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, waiting_for]
      description: These seats are lost unless they `POST …/join`. At a quick match, any sign of life will do.
    CheckInClosedData:
      type: object
      properties:
        seats:
          type: array
          items: {type: integer}
        player_ids:
          type: array
          items: {type: string}
      required: [player_ids, seats]
      description: '`check_in_closed`, version 1. These seats did not check in. Their players are unseated, and
        the later seats move down.'
    Choices:
      type: object
      properties:
        target:
          type: array
          items: {type: integer}
        named:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        card:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        position:
          type: array
          items: {type: integer}
    Closing:
      type: object
      properties:
        outcome:
          type: [string, 'null']
          description: One of `upheld`, `rejected`; more may be added.
          x-extensible-enum: [upheld, rejected]
        note:
          type: [string, 'null']
        staff_id: {type: string}
        staff_name:
          type: [string, 'null']
        closed_ms: {type: integer, format: int64}
      required: [closed_ms, note, outcome, staff_id, staff_name]
    Concession:
      type: object
      properties:
        signed:
          anyOf:
          - {$ref: '#/components/schemas/MoveSignature'}
          - {type: 'null'}
      additionalProperties: false
    CorrectionNews:
      type: object
      properties:
        tournament_id: {type: string}
        version: {type: integer, description: The tournament's version then.}
        round: {type: integer}
        game_id: {type: string, description: The game that was voided.}
      required: [game_id, round, tournament_id, version]
    Dispute:
      type: object
      properties:
        id: {type: string}
        game_id: {type: string}
        status:
          type: string
          description: One of `open`, `upheld`, `rejected`; more may be added.
          x-extensible-enum: [open, upheld, rejected]
        seat:
          type: [integer, 'null']
          description: The complainant's. Null if a referee opened it.
        player_id:
          type: [string, 'null']
        player_name:
          type: [string, 'null']
        staff_id:
          type: [string, 'null']
          description: The referee who opened it, with no complainant.
        staff_name:
          type: [string, 'null']
        game:
          description: In a list across games. It may lag by up to a second.
          anyOf:
          - {$ref: '#/components/schemas/GameSummary'}
          - {type: 'null'}
        seq: {type: integer, description: The disputed event.}
        reason: {type: string}
        opened_ms: {type: integer, format: int64}
        ruling:
          anyOf:
          - {$ref: '#/components/schemas/Ruling'}
          - {type: 'null'}
        annex_receipt: {$ref: '#/components/schemas/AnnexReceipt'}
      required: [game_id, id, opened_ms, player_id, player_name, reason, ruling, seat, seq, status]
    DisputeNews:
      type: object
      properties:
        game_id: {type: string}
        version: {type: integer, description: The game's version then. Drop a message older than one that you have
            handled.}
        seat:
          type: [integer, 'null']
        player_id:
          type: [string, 'null']
        external_id:
          type: [string, 'null']
          description: The app's own id for this player. Null if the player has been erased.
        dispute_id: {type: string}
        seq: {type: integer, description: The event that is disputed.}
      required: [dispute_id, external_id, game_id, player_id, seat, seq, version]
      description: The player is the one who complained. There is none if a referee opened the dispute.
    DisputeOpenedByStaffData:
      type: object
      properties:
        game_seq: {type: integer}
        dispute_id: {type: string}
        staff_id: {type: string}
        seq: {type: integer}
      required: [dispute_id, game_seq, seq, staff_id]
      description: '`dispute_opened_by_staff`, version 1. A referee questioned the game''s event `seq`. Their reason
        is kept outside the chain.'
    DisputeOpenedData:
      type: object
      properties:
        seat: {type: integer}
        game_seq: {type: integer}
        dispute_id: {type: string}
        player_id: {type: string}
        seq: {type: integer}
      required: [dispute_id, game_seq, player_id, seat, seq]
      description: '`dispute_opened`, version 1. A player disputed the game''s event `seq`. Their reason is kept
        outside the chain.'
    DisputeOpenedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/DisputeNews'}
      required: [data, timestamp, type]
      description: A player or a referee has opened a dispute. If the game was running, this comes when it is over.
    DisputePage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Dispute'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    DisputeReport:
      type: object
      properties:
        dispute: {$ref: '#/components/schemas/Dispute'}
        verdict: {$ref: '#/components/schemas/Verdict'}
        event: {description: 'The disputed event, as the complainant saw it.', $ref: '#/components/schemas/Event'}
        move:
          description: The move that it is, or follows from. Null if a player did not cause it.
          anyOf:
          - {$ref: '#/components/schemas/Move'}
          - {type: 'null'}
        view_before: {description: What the complainant could see and do just before it., $ref: '#/components/schemas/View'}
        view: {description: 'The same, just after it.', $ref: '#/components/schemas/View'}
        prompt:
          description: The Nope window at that event, or else the prompt that it opened or answered. Its clock is
            as it last ran.
          anyOf:
          - {$ref: '#/components/schemas/Prompt'}
          - {type: 'null'}
        prompts:
          type: array
          description: Those open just before and after it, and every Nope window of their play.
          items: {$ref: '#/components/schemas/PromptHistory'}
        refused_actions:
          type: [array, 'null']
          description: The complainant's, to `prompts`. Null if withheld.
          items: {$ref: '#/components/schemas/AnnexEvent'}
        other_refused_actions:
          type: [array, 'null']
          description: The complainant's to other prompts, near that event. Null if withheld.
          items: {$ref: '#/components/schemas/AnnexEvent'}
        secrets_withheld: {type: boolean, description: 'The game is running and this key is not live, so the views
            are a spectator''s.'}
      required: [dispute, event, move, prompt, refused_actions, secrets_withheld, verdict, view, view_before]
      description: With no complainant the views are a spectator's, and after the end the refusals are everyone's.
    DisputeRuledData:
      type: object
      properties:
        game_seq: {type: integer}
        dispute_id: {type: string}
        staff_id: {type: string}
        outcome:
          type: string
          description: One of `upheld`, `rejected`; more may be added.
          x-extensible-enum: [upheld, rejected]
        voided: {type: boolean}
      required: [dispute_id, game_seq, outcome, staff_id, voided]
      description: '`dispute_ruled`, version 1. Staff ruled on a dispute, and may have voided the result. Their
        note is kept outside the chain.'
    DisputeRuledMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/RulingNews'}
      required: [data, timestamp, type]
      description: Staff have ruled on a dispute. If the game was running, this comes when it is over.
    Entrant:
      type: object
      properties:
        player_id:
          type: [string, 'null']
          minLength: 1
          maxLength: 64
          description: For the organiser. By default, the caller.
      additionalProperties: false
    EntrantNews:
      type: object
      properties:
        tournament_id: {type: string}
        version: {type: integer, description: The tournament's version then.}
        player_id: {type: string}
        external_id:
          type: [string, 'null']
          description: Null if the player has been erased.
      required: [external_id, player_id, tournament_id, version]
    ErrorText:
      type: object
      properties:
        code: {type: string}
        text: {type: string, description: For a player to read.}
      required: [code, text]
    Event:
      type: object
      properties:
        seq: {type: integer, description: '1, 2, 3 and so on, with no gap.'}
        type:
          type: string
          description: One of `game_created`, `stakes_set`, `player_checked_in`, `check_in_closed`, `roll_called`,
            `bots_requested`, `player_joined`, `seed_added`, `player_left`, `player_removed`, `seed_sealed`, `ready_check_opened`,
            `seed_revealed`, `seed_withheld`, `reveal_missed`, `ready_check_failed`, `lobby_extended`, `game_started`,
            `hand_dealt`, `pile_dealt`, `turn_opened`, `cards_played`, `nope_window_opened`, `nope_played`, `play_allowed`,
            `nope_window_closed`, `pile_shuffled`, `future_seen`, `favor_asked`, `card_given`, `card_stolen`, `card_demanded`,
            `play_fizzled`, `card_drawn`, `kitten_defused`, `kitten_placed`, `player_exploded`, `player_conceded`,
            `player_forfeited`, `move_signed`, `player_went_away`, `player_returned`, `prompt_extended`, `game_paused`,
            `game_resumed`, `game_finished`, `game_cancelled`, `action_refused`, `secrets_read`, `dispute_opened`,
            `dispute_opened_by_staff`, `dispute_ruled`; more may be added.
          x-extensible-enum: [game_created, stakes_set, player_checked_in, check_in_closed, roll_called, bots_requested,
            player_joined, seed_added, player_left, player_removed, seed_sealed, ready_check_opened, seed_revealed,
            seed_withheld, reveal_missed, ready_check_failed, lobby_extended, game_started, hand_dealt, pile_dealt,
            turn_opened, cards_played, nope_window_opened, nope_played, play_allowed, nope_window_closed, pile_shuffled,
            future_seen, favor_asked, card_given, card_stolen, card_demanded, play_fizzled, card_drawn, kitten_defused,
            kitten_placed, player_exploded, player_conceded, player_forfeited, move_signed, player_went_away, player_returned,
            prompt_extended, game_paused, game_resumed, game_finished, game_cancelled, action_refused, secrets_read,
            dispute_opened, dispute_opened_by_staff, dispute_ruled]
        v: {type: integer, description: The version of the type's shape.}
        at_ms: {type: integer, format: int64}
        data:
          type: object
          description: Its shape is the schema named for the type, ending in `Data`, as `CardDrawnData`.
          patternProperties:
            ? ''
            : {}
        secret:
          description: Null if the event has none, or it is not for this viewer.
          anyOf:
          - {$ref: '#/components/schemas/Secret'}
          - {type: 'null'}
        sealed:
          type: [string, 'null']
          description: SHA-256 of the canonical secret.
        hash: {type: string, description: 'SHA-256 of the canonical `{game_id, prev, seq, type, v, at_ms, data,
            sealed}`.'}
      required: [at_ms, data, hash, sealed, secret, seq, type, v]
      description: 'An event, exactly as it was hashed. One of an unknown type or version still parses: skip it.'
      examples:
      - seq: 7
        type: card_drawn
        v: 2
        at_ms: 1798166402150
        data: {seat: 0, prompt: 6, by: player, think_ms: null}
        secret:
          seen_by: [0]
          salt: 0442027aaf1fa95b7f86589578df43e4
          data: {card: tacocat}
        sealed: b0e9c12737f59436a994c3e8af10bc310a24bd3c492c31dc9aa11dc8e90f0a39
        hash: 495496bd88c6905fa0806b634a27d0c2c755a04936dd65e202239907726e5b26
      x-event-types:
        game_created: {data: '#/components/schemas/GameCreatedData', secret: '#/components/schemas/GameCreatedSecret'}
        stakes_set: {data: '#/components/schemas/StakesSetData'}
        player_checked_in: {data: '#/components/schemas/PlayerCheckedInData'}
        check_in_closed: {data: '#/components/schemas/CheckInClosedData'}
        roll_called: {data: '#/components/schemas/RollCalledData'}
        bots_requested: {data: '#/components/schemas/BotsRequestedData'}
        player_joined: {data: '#/components/schemas/PlayerJoinedData'}
        seed_added: {data: '#/components/schemas/SeedAddedData'}
        player_left: {data: '#/components/schemas/PlayerLeftData'}
        player_removed: {data: '#/components/schemas/PlayerRemovedData'}
        seed_sealed: {data: '#/components/schemas/SeedSealedData'}
        ready_check_opened: {data: '#/components/schemas/ReadyCheckOpenedData'}
        seed_revealed: {data: '#/components/schemas/SeedRevealedData'}
        seed_withheld: {data: '#/components/schemas/SeedWithheldData'}
        reveal_missed: {data: '#/components/schemas/RevealMissedData'}
        ready_check_failed: {data: '#/components/schemas/ReadyCheckFailedData'}
        lobby_extended: {data: '#/components/schemas/LobbyExtendedData'}
        game_started: {data: '#/components/schemas/GameStartedData'}
        hand_dealt: {data: '#/components/schemas/HandDealtData', secret: '#/components/schemas/HandDealtSecret'}
        pile_dealt: {data: '#/components/schemas/PileDealtData', secret: '#/components/schemas/PileDealtSecret'}
        turn_opened: {data: '#/components/schemas/TurnOpenedData'}
        cards_played: {data: '#/components/schemas/CardsPlayedData'}
        nope_window_opened: {data: '#/components/schemas/NopeWindowOpenedData'}
        nope_played: {data: '#/components/schemas/NopePlayedData'}
        play_allowed: {data: '#/components/schemas/PlayAllowedData'}
        nope_window_closed: {data: '#/components/schemas/NopeWindowClosedData'}
        pile_shuffled: {data: '#/components/schemas/PileShuffledData', secret: '#/components/schemas/PileShuffledSecret'}
        future_seen: {data: '#/components/schemas/FutureSeenData', secret: '#/components/schemas/FutureSeenSecret'}
        favor_asked: {data: '#/components/schemas/FavorAskedData'}
        card_given: {data: '#/components/schemas/CardGivenData', secret: '#/components/schemas/CardGivenSecret'}
        card_stolen: {data: '#/components/schemas/CardStolenData', secret: '#/components/schemas/CardStolenSecret'}
        card_demanded: {data: '#/components/schemas/CardDemandedData'}
        play_fizzled: {data: '#/components/schemas/PlayFizzledData'}
        card_drawn: {data: '#/components/schemas/CardDrawnData', secret: '#/components/schemas/CardDrawnSecret'}
        kitten_defused: {data: '#/components/schemas/KittenDefusedData'}
        kitten_placed: {data: '#/components/schemas/KittenPlacedData', secret: '#/components/schemas/KittenPlacedSecret'}
        player_exploded: {data: '#/components/schemas/PlayerExplodedData'}
        player_conceded: {data: '#/components/schemas/PlayerConcededData'}
        player_forfeited: {data: '#/components/schemas/PlayerForfeitedData'}
        move_signed: {data: '#/components/schemas/MoveSignedData', secret: '#/components/schemas/MoveSignedSecret'}
        player_went_away: {data: '#/components/schemas/PlayerWentAwayData'}
        player_returned: {data: '#/components/schemas/PlayerReturnedData'}
        prompt_extended: {data: '#/components/schemas/PromptExtendedData'}
        game_paused: {data: '#/components/schemas/GamePausedData'}
        game_resumed: {data: '#/components/schemas/GameResumedData'}
        game_finished: {data: '#/components/schemas/GameFinishedData'}
        game_cancelled: {data: '#/components/schemas/GameCancelledData'}
        action_refused: {data: '#/components/schemas/ActionRefusedData', secret: '#/components/schemas/ActionRefusedSecret'}
        secrets_read: {data: '#/components/schemas/SecretsReadData'}
        dispute_opened: {data: '#/components/schemas/DisputeOpenedData'}
        dispute_opened_by_staff: {data: '#/components/schemas/DisputeOpenedByStaffData'}
        dispute_ruled: {data: '#/components/schemas/DisputeRuledData'}
    EventTemplate:
      type: object
      properties:
        type: {type: string}
        text: {type: string, description: '`{field:format}` stands for a field of the event. `{slot}` stands for
            the first variant of that slot whose `when` fits, or for nothing.'}
        variants:
          type: array
          items: {$ref: '#/components/schemas/TemplateVariant'}
      required: [text, type, variants]
    Extension:
      type: object
      properties:
        seq: {type: integer, description: The `prompt_extended` event.}
        missed_deadline_ms: {type: integer, format: int64}
        restarted_ms: {type: integer, format: int64}
      required: [missed_deadline_ms, restarted_ms, seq]
      description: After an outage, the prompt was given its whole time again.
    FavorAskedData:
      type: object
      properties:
        seat: {type: integer}
        target: {type: integer}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, seat, target]
      description: '`favor_asked`, version 1. Opens a `favor` prompt: `target` must give `seat` a card.'
    FieldError:
      type: object
      properties:
        pointer: {type: string, description: 'A JSON pointer to the field, or to the name of a parameter or header.'}
        detail: {type: string}
      required: [detail, pointer]
    Forfeit:
      type: object
      properties:
        seat:
          type: integer
          minimum: 0
          maximum: 4
          description: The seat that is put out of the game.
          examples: [1]
      required: [seat]
      additionalProperties: false
    FutureSeenData:
      type: object
      properties:
        seat: {type: integer}
        count: {type: integer}
      required: [count, seat]
      description: '`future_seen`, version 1. A seat saw the top cards of the draw pile, top card first.'
    FutureSeenSecret:
      type: object
      properties:
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [cards]
      description: The `secret.data` of `future_seen`.
    GameCancelledData:
      type: object
      properties:
        reason:
          type: string
          description: One of `empty`, `idle`, `app`, `operator`, `not_ready`, `no_opponent`, `tournament`, `requeue`;
            more may be added.
          x-extensible-enum: [empty, idle, app, operator, not_ready, no_opponent, tournament, requeue]
        staff_id:
          type: [string, 'null']
      required: [reason, staff_id]
      description: '`game_cancelled`, version 1. The game ended with no winner. `staff_id` is the app''s key, operator
        or organiser that ended it.'
    GameCreatedData:
      type: object
      properties:
        rules_version: {type: integer}
        random_version: {type: integer}
        seed_commitment: {type: string}
        visibility:
          type: string
          description: One of `private`, `public`; more may be added.
          x-extensible-enum: [private, public]
        max_players: {type: integer}
        options: {$ref: '#/components/schemas/Options'}
        players:
          type: array
          items: {$ref: '#/components/schemas/RecordedEntrant'}
        app_id:
          type: [string, 'null']
        hosted_by_app: {type: boolean}
        auto_start: {type: boolean}
        rematch_of:
          type: [string, 'null']
        lobby_idle_ms: {type: integer, format: int64}
        seed_hash:
          type: [string, 'null']
      required: [app_id, auto_start, hosted_by_app, lobby_idle_ms, max_players, options, players, random_version,
        rematch_of, rules_version, seed_commitment, visibility]
      description: '`game_created`, versions 1 to 2, of which the later add the optional fields. A lobby was opened,
        with `players` seated. The secret is shown to nobody until the game is over.


        `seed_hash` is the first player''s sealed seed. `options` holds those that its rule set has.'
    GameCreatedSecret:
      type: object
      properties:
        server_seed: {type: string}
      required: [server_seed]
      description: The `secret.data` of `game_created`.
    GameFinishedData:
      type: object
      properties:
        winner: {type: integer}
      required: [winner]
      description: '`game_finished`, version 1. One player is left alive.'
    GameOver:
      type: object
      properties:
        game_id: {type: string}
        version: {type: integer, description: The game's version then. Drop a message older than one that you have
            handled.}
        status:
          type: string
          description: One of `finished`, `cancelled`; more may be added.
          x-extensible-enum: [finished, cancelled]
        winner:
          type: [integer, 'null']
          description: A seat. Null if the game was cancelled.
        players:
          type: array
          description: Bots are left out.
          items: {$ref: '#/components/schemas/WebhookPlayer'}
      required: [game_id, players, status, version, winner]
    GameOverMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/GameOver'}
      required: [data, timestamp, type]
      description: One of the app's games has finished or been cancelled.
    GamePausedData:
      type: object
      properties:
        staff_id: {type: string}
        until_ms: {type: integer, format: int64}
      required: [staff_id, until_ms]
      description: '`game_paused`, version 1. Staff stopped the clock. The game resumes by itself at `until_ms`.'
    GameResumedData:
      type: object
      properties:
        staff_id:
          type: [string, 'null']
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, staff_id]
      description: '`game_resumed`, version 1. The open prompt has the time that it had left. `staff_id` is null
        if the pause ran out.'
    GameStart:
      type: object
      properties:
        game_id: {type: string}
        version: {type: integer, description: The game's version then. Drop a message older than one that you have
            handled.}
        players:
          type: array
          description: Bots are left out.
          items: {$ref: '#/components/schemas/SeatedPlayer'}
      required: [game_id, players, version]
    GameStartedData:
      type: object
      properties:
        first_seat: {type: integer}
        first_seat_named: {type: boolean}
        automatic: {type: boolean}
      required: [automatic, first_seat, first_seat_named]
      description: '`game_started`, version 1. Seats are final, and the deal follows. `automatic` means that nobody
        asked for it.'
    GameStartedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/GameStart'}
      required: [data, timestamp, type]
      description: One of the app's games has been dealt.
    GameSummary:
      type: object
      properties:
        id: {type: string}
        version: {type: integer, description: The `seq` of the last event.}
        status:
          type: string
          description: One of `lobby`, `playing`, `paused`, `finished`, `cancelled`; more may be added.
          x-extensible-enum: [lobby, playing, paused, finished, cancelled]
        visibility:
          type: string
          description: One of `private`, `public`; more may be added.
          x-extensible-enum: [private, public]
        max_players: {type: integer}
        rules_version: {type: integer, description: The rule set that the game is played under.}
        options: {$ref: '#/components/schemas/Options'}
        auto_start: {type: boolean, description: The game starts by itself when full.}
        quick_match: {type: boolean, description: Quick match opened the table.}
        rated: {type: boolean, description: The result moves its players' ratings.}
        label:
          type: [string, 'null']
          description: What its app filed it under.
        tournament_id:
          type: [string, 'null']
        winner:
          type: [integer, 'null']
          description: A seat.
        voided: {type: boolean, description: A ruling has voided the result.}
        players:
          type: array
          items: {$ref: '#/components/schemas/Seat'}
        created_ms: {type: integer, format: int64}
        updated_ms: {type: integer, description: The time of the last event., format: int64}
        waiting_for:
          type: array
          items: {type: integer}
        waiting_for_you: {type: boolean}
        deadline_ms:
          type: [integer, 'null']
          description: The open prompt's.
          format: int64
      required: [auto_start, created_ms, deadline_ms, id, max_players, options, players, status, updated_ms, version,
        visibility, voided, waiting_for, waiting_for_you, winner]
      description: A game in a list. It may lag the game by up to a second.
    GameSummaryPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/GameSummary'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    HandDealtData:
      type: object
      properties:
        seat: {type: integer}
        count: {type: integer}
      required: [count, seat]
      description: '`hand_dealt`, version 1. A seat got its opening hand.'
    HandDealtSecret:
      type: object
      properties:
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [cards]
      description: The `secret.data` of `hand_dealt`.
    Health:
      type: object
      properties:
        status: {type: string}
        writable: {type: boolean, description: 'From `/readyz`: false while Redis answers reads and refuses writes.'}
      required: [status]
    Invitation:
      type: object
      properties:
        invite_code:
          type: [string, 'null']
          minLength: 0
          maxLength: 64
          description: For a private game. In any case, with spaces or hyphens.
          examples: [K7QM-2XPD]
        seed:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{32,64}$
          description: Random hex digits to mix into the shuffle. Taken only on joining a table that is already
            open.
          examples: [5f1c0a9e7b3d48c2a6e40d917fb2c835]
        seed_hash:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{64,64}$
          description: 'A sealed seed, at a table with `ready_check`: the SHA-256 of its text.'
      additionalProperties: false
    InviteCode:
      type: object
      properties:
        invite_code:
          type: string
          minLength: 1
          maxLength: 64
          description: In any case, with spaces or hyphens.
          examples: [K7QM-2XPD]
      required: [invite_code]
      additionalProperties: false
    IssuedToken:
      type: object
      properties:
        id: {type: string}
        name:
          type: [string, 'null']
        created_ms: {type: integer, format: int64}
        current: {type: boolean, description: Whether this request was made with it.}
        expires_ms:
          type: [integer, 'null']
          description: Null if it lasts until it is revoked.
          format: int64
        last_used_ms:
          type: [integer, 'null']
          description: To within a minute. Null if no use is known.
          format: int64
        token: {type: string, description: Shown only this once.}
      required: [created_ms, current, id, name, token]
    KeyUse:
      type: object
      properties:
        public_key: {type: string, description: 'A device''s, in hex.'}
        moves: {type: integer, description: How many of the seat's moves it signed.}
        first_seq: {type: integer}
      required: [first_seq, moves, public_key]
    KittenDefusedData:
      type: object
      properties:
        seat: {type: integer}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, seat]
      description: '`kitten_defused`, version 1. The card drawn was a Kitten, and a Defuse was spent. Opens a `place_kitten`
        prompt.'
    KittenPlacedData:
      type: object
      properties:
        seat: {type: integer}
        prompt: {type: integer}
        by:
          type: string
          description: One of `player`, `deadline`; more may be added.
          x-extensible-enum: [player, deadline]
        think_ms:
          type: [integer, 'null']
          format: int64
      required: [by, prompt, seat]
      description: '`kitten_placed`, versions 1 to 2, of which the later add the optional fields. The Kitten went
        back into the draw pile. Position 0 is the top.'
    KittenPlacedSecret:
      type: object
      properties:
        position: {type: integer}
      required: [position]
      description: The `secret.data` of `kitten_placed`.
    KnownCard:
      type: object
      properties:
        position: {type: integer, description: 0 is the top of the draw pile.}
        card:
          type: string
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [card, position]
    Ledger:
      type: object
      properties:
        origin: {type: string, description: The name in its checkpoints.}
        size: {type: integer, description: The number of entries in the latest checkpoint.}
        verifier_keys:
          type: array
          description: The keys that signed it, as C2SP tools and witnesses take them.
          items: {type: string}
        stopped: {type: boolean, description: 'Nothing is being entered, until the operator acts. Games go on.'}
        witnessed:
          type: array
          description: For each witness, the latest checkpoint that it has cosigned.
          items: {type: string}
      required: [origin, size, stopped, verifier_keys, witnessed]
    LobbyExtendedData:
      type: object
      properties:
        missed_deadline_ms: {type: integer, format: int64}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, missed_deadline_ms]
      description: '`lobby_extended`, version 1. The service was down, so the check-in, the ready check or the idle
        lobby has its whole time again.'
    ModeratedPlayer:
      type: object
      properties:
        player_id: {type: string}
        name:
          type: [string, 'null']
        name_locked: {type: boolean}
        suspension:
          anyOf:
          - {$ref: '#/components/schemas/Suspension'}
          - {type: 'null'}
        actions:
          type: array
          description: Oldest first.
          items: {$ref: '#/components/schemas/ModeratorAction'}
      required: [actions, name, name_locked, player_id, suspension]
    ModeratorAction:
      type: object
      properties:
        action:
          type: string
          description: One of `suspended`, `reinstated`, `renamed`, `name_locked`, `name_unlocked`; more may be
            added.
          x-extensible-enum: [suspended, reinstated, renamed, name_locked, name_unlocked]
        staff_id: {type: string, description: The operator's or the app's key.}
        staff_name:
          type: [string, 'null']
        at_ms: {type: integer, format: int64}
        reason:
          type: [string, 'null']
        until_ms:
          type: [integer, 'null']
          format: int64
        name:
          type: [string, 'null']
        old_name:
          type: [string, 'null']
      required: [action, at_ms, name, old_name, reason, staff_id, staff_name, until_ms]
    Move:
      type: object
      properties:
        seq: {type: integer}
        seat: {type: integer}
        signed_by:
          type: string
          description: Until the game is over, another seat's key is hidden. One of `usual_key`, `other_key`, `hidden_key`,
            `nobody`; more may be added.
          x-extensible-enum: [usual_key, other_key, hidden_key, nobody]
        public_key:
          type: [string, 'null']
      required: [public_key, seat, seq, signed_by]
      description: An answer or a concession that the log says the player made. A timeout is not one.
    MoveSignature:
      type: object
      properties:
        seq:
          type: integer
          minimum: 1
          maximum: 2147483647
          description: That of the receipt that the player acted on.
          examples: [17]
        public_key: {type: string, pattern: '^[0-9a-fA-F]{64,64}$', description: The device's key.}
        signature: {type: string, pattern: '^[0-9a-fA-F]{128,128}$', description: 'On the game''s id, that receipt''s
            `seq` and `hash`, and the move.'}
      required: [public_key, seq, signature]
      additionalProperties: false
      description: A device's Ed25519 signature on a move. The record's specification says which bytes it signs.
    MoveSignedData:
      type: object
      properties:
        seat: {type: integer}
      required: [seat]
      description: '`move_signed`, version 1. The seat''s device signed the event before this one: an answer, or
        a concession.


        The signature is secret, since trying the few possible actions against it would show which was made.'
    MoveSignedSecret:
      type: object
      properties:
        signed: {$ref: '#/components/schemas/RecordedSigned'}
      required: [signed]
      description: The `secret.data` of `move_signed`.
    NewAppGame:
      type: object
      properties:
        max_players:
          type: [integer, 'null']
          minimum: 2
          maximum: 5
          description: By default, as many as are seated, and at least two.
        visibility:
          description: Private by default.
          type: [string, 'null']
          enum: [private, public, null]
        options:
          anyOf:
          - {$ref: '#/components/schemas/OptionsInput'}
          - {type: 'null'}
        rules_version:
          type: [integer, 'null']
          minimum: 1
          maximum: 3
          description: The newest by default.
        player_ids:
          type: array
          minItems: 1
          maxItems: 5
          description: The app's players, in seat order.
          items: {type: string, minLength: 1, maxLength: 64}
        start:
          type: [boolean, 'null']
          description: Deal at once. Leave it off to let the players add seeds first.
        first_seat:
          type: [integer, 'null']
          minimum: 0
          maximum: 4
          description: 'With `start`: who goes first.'
        rated:
          type: [boolean, 'null']
          description: The result moves ratings. Nobody may add a bot, remove a player or pick who begins.
        label:
          type: [string, 'null']
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:/-]{0,63}$
          description: The app's name for a season or a league, by which lists and standings can be filtered.
          examples: [spring-2027]
      required: [player_ids]
      additionalProperties: false
    NewAppPlayer:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 40
          description: In any script, emoji included. Counted in code points.
          examples: [Player one]
        external_id:
          type: string
          minLength: 1
          maxLength: 200
          description: The app's own id for this user.
          examples: [user-1042]
      required: [external_id, name]
      additionalProperties: false
    NewDispute:
      type: object
      properties:
        seq:
          type: integer
          minimum: 1
          maximum: 2147483647
          description: The event that is disputed.
          examples: [12]
        reason:
          type: string
          minLength: 1
          maxLength: 2000
          description: In the player's own words.
          examples: [I Noped in time.]
      required: [reason, seq]
      additionalProperties: false
    NewGame:
      type: object
      properties:
        max_players:
          type: [integer, 'null']
          minimum: 2
          maximum: 5
          description: Five by default.
          examples: [4]
        visibility:
          description: Private by default.
          type: [string, 'null']
          enum: [private, public, null]
        options:
          anyOf:
          - {$ref: '#/components/schemas/OptionsInput'}
          - {type: 'null'}
        rules_version:
          type: [integer, 'null']
          minimum: 1
          maximum: 3
          description: The newest by default.
        seed_hash:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{64,64}$
          description: 'A sealed seed, at a table with `ready_check`: the SHA-256 of its text.'
      additionalProperties: false
      examples:
      - max_players: 4
        visibility: private
        options: {nope_ms: 5000}
    NewPlayer:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        token: {type: string, description: 'Shown only this once. Send it as `Authorization: Bearer TOKEN`.'}
      required: [id, name, token]
    NewReport:
      type: object
      properties:
        player_id: {type: string, minLength: 1, maxLength: 64, description: Who is reported. They are not told.}
        game_id:
          type: [string, 'null']
          minLength: 1
          maxLength: 64
          description: A game of theirs that it is about.
        reason:
          type: string
          minLength: 1
          maxLength: 2000
          description: In the reporter's own words.
          examples: [Their name is an insult.]
      required: [player_id, reason]
      additionalProperties: false
    NewRuling:
      type: object
      properties:
        outcome:
          description: Whether the complaint stands.
          type: string
          enum: [upheld, rejected]
        note:
          type: string
          minLength: 1
          maxLength: 2000
          description: The complainant reads this at once.
          examples: [The Nope came 420 ms late.]
        void:
          type: [boolean, 'null']
          description: Void the result of the finished game. It then counts in no standings.
      required: [note, outcome]
      additionalProperties: false
    NewSignInCode:
      type: object
      properties:
        token_lifetime_ms:
          type: [integer, 'null']
          minimum: 1000
          maximum: 315360000000
          description: How long the second device's token lasts. By default, and at most, as long as the token that
            asks.
          format: int64
      additionalProperties: false
    NewSuspension:
      type: object
      properties:
        reason:
          type: [string, 'null']
          minLength: 1
          maxLength: 2000
          description: The player is shown this.
          examples: [Abusive name.]
        until_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 9007199254740991
          description: When it ends. For good by default.
          format: int64
      additionalProperties: false
    NewToken:
      type: object
      properties:
        name:
          type: [string, 'null']
          minLength: 1
          maxLength: 40
          description: A label for the device.
          examples: [Tablet]
        lifetime_ms:
          type: [integer, 'null']
          minimum: 1000
          maximum: 315360000000
          description: How long the token lasts. By default, and at most, as long as the token that asks.
          format: int64
      additionalProperties: false
    NewTournament:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 100
          description: One line, in any script.
          examples: [Friday night]
        rounds:
          type: integer
          minimum: 1
          maximum: 20
          description: How many are played.
          examples: [3]
        table_size:
          type: integer
          minimum: 2
          maximum: 5
          description: The most players at a table.
          examples: [4]
        visibility:
          description: 'Of it and its games. Private by default: its id invites.'
          type: [string, 'null']
          enum: [private, public, null]
        rated:
          type: [boolean, 'null']
          description: Its games move ratings. For an app.
        label:
          type: [string, 'null']
          pattern: ^[A-Za-z0-9][A-Za-z0-9._:/-]{0,63}$
          description: The app's name for a season or a league, by which lists and standings can be filtered.
          examples: [spring-2027]
        starts_at_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 9007199254740991
          description: When it starts by itself. By default the organiser starts it.
          format: int64
        check_in_ms:
          type: [integer, 'null']
          minimum: 1000
          maximum: 604800000
          description: The time to come to a table. By default `turn_ms`, and 10 s at least.
          format: int64
        break_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 604800000
          description: The wait between rounds. None by default.
          format: int64
        options:
          anyOf:
          - {$ref: '#/components/schemas/OptionsInput'}
          - {type: 'null'}
      required: [name, rounds, table_size]
      additionalProperties: false
    NewWebhook:
      type: object
      properties:
        url: {type: string, minLength: 1, maxLength: 2000, description: Where to POST the messages.}
        events:
          type: [array, 'null']
          minItems: 0
          maxItems: 18
          description: By default, `seat.must_act` and `game.over`.
          items:
            type: string
            enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered, dispute.opened,
              dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened, tournament.round_closed,
              tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed, tournament.dispute,
              report.opened]
        prompt_kinds:
          type: [array, 'null']
          minItems: 0
          maxItems: 4
          description: Of the prompts, tell of these alone. A check-in or ready check is always told.
          items:
            type: string
            enum: [turn, nope, favor, place_kitten]
        unanswered_after_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 604800000
          description: Tell of a prompt or ready check only once it has waited this long for the seat.
          format: int64
        when_disconnected:
          type: [boolean, 'null']
          description: Tell of one only when its player is not connected, or else at any `unanswered_after_ms`.
      required: [url]
      additionalProperties: false
    NopePlayedData:
      type: object
      properties:
        seat: {type: integer}
        prompt: {type: integer}
        by:
          type: string
          description: One of `player`, `deadline`; more may be added.
          x-extensible-enum: [player, deadline]
        think_ms:
          type: [integer, 'null']
          format: int64
      required: [by, prompt, seat]
      description: '`nope_played`, versions 1 to 2, of which the later add the optional fields. A seat laid a Nope.'
    NopeWindowClosedData:
      type: object
      properties:
        prompt: {type: integer}
        by:
          type: string
          description: One of `player`, `deadline`; more may be added.
          x-extensible-enum: [player, deadline]
        nopes: {type: integer}
        cancelled: {type: boolean}
      required: [by, cancelled, nopes, prompt]
      description: '`nope_window_closed`, version 1. The last window of a play closed: by its deadline, or with
        no player left to wait for.'
    NopeWindowOpenedData:
      type: object
      properties:
        waiting_for:
          type: array
          items: {type: integer}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, waiting_for]
      description: '`nope_window_opened`, version 1. Opens a `nope` prompt on the card last laid.'
    Notice:
      type: object
      properties:
        type:
          type: string
          description: One of `rematch_offered`, `rematch_withdrawn`, `dispute_ruled`, `tournament_entered`, `tournament_withdrawn`,
            `tournament_round`, `tournament_round_closed`, `tournament_corrected`, `tournament_finished`, `tournament_cancelled`,
            `tournament_changed`, `tournament_dispute`, `game_voided`; more may be added.
          x-extensible-enum: [rematch_offered, rematch_withdrawn, dispute_ruled, tournament_entered, tournament_withdrawn,
            tournament_round, tournament_round_closed, tournament_corrected, tournament_finished, tournament_cancelled,
            tournament_changed, tournament_dispute, game_voided]
        at_ms: {type: integer, format: int64}
        game_id: {type: string, description: 'The game that it is about. For a rematch, the one that is over.'}
        rematch_id: {type: string, description: The rematch's lobby.}
        player_id: {type: string, description: Who offered the rematch.}
        dispute_id: {type: string}
        outcome:
          type: string
          description: One of `upheld`, `rejected`; more may be added.
          x-extensible-enum: [upheld, rejected]
        tournament_id: {type: string}
        round: {type: integer, description: 'With `tournament_round`, check in at `game_id`.'}
        rank: {type: integer, description: 'The player''s, when a round closes, a game is voided or the tournament
            ends.'}
        points: {type: integer, description: With `rank`.}
        starts_at_ms:
          type: [integer, 'null']
          description: With `tournament_changed`.
          format: int64
        by:
          type: string
          description: With `tournament_withdrawn`. One of `player`, `organiser`, `service`; more may be added.
          x-extensible-enum: [player, organiser, service]
      required: [at_ms, type]
      description: Something for a player that is not a move. Skip a type that you do not know.
    Offer:
      type: object
      properties:
        body: {$ref: '#/components/schemas/OfferBody'}
        choose: {$ref: '#/components/schemas/Choices'}
      required: [body, choose]
      description: To act, add one value from each list in `choose` to `body`, and post that.
    OfferBody:
      type: object
      properties:
        type:
          type: string
          description: One of `play`, `draw`, `nope`, `allow`, `give`, `place_kitten`; more may be added.
          x-extensible-enum: [play, draw, nope, allow, give, place_kitten]
        prompt: {type: integer}
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [prompt, type]
    Options:
      type: object
      properties:
        nope_ms: {type: integer, format: int64}
        turn_ms: {type: integer, format: int64}
        choice_ms: {type: integer, format: int64}
        special_combos: {type: boolean}
        early_close: {type: boolean}
        deal:
          type: string
          description: One of `one_defuse`, `booklet`; more may be added.
          x-extensible-enum: [one_defuse, booklet]
        grace_ms: {type: integer, description: How long after a deadline an action with a timely `think_ms` still
            counts., format: int64}
        ready_check: {type: boolean, description: 'Players may seal seeds, which they reveal before the deal.'}
      required: [choice_ms, early_close, nope_ms, special_combos, turn_ms]
      description: Views and lists have them all. `game_created` has only those of its rules version.
    OptionsInput:
      type: object
      properties:
        nope_ms:
          type: [integer, 'null']
          minimum: 100
          maximum: 604800000
          description: How long a Nope window stays open. 5000 by default, and at least 2000 in a public game.
          examples: [5000]
          format: int64
        turn_ms:
          type: [integer, 'null']
          minimum: 100
          maximum: 604800000
          description: The time for a turn, counted afresh after each play. 60000 by default, and at least 10000
            in a public game.
          examples: [60000]
          format: int64
        choice_ms:
          type: [integer, 'null']
          minimum: 100
          maximum: 604800000
          description: The time to answer a Favor or place a Kitten. 20000 by default, and at least 5000 in a public
            game.
          examples: [20000]
          format: int64
        special_combos:
          type: [boolean, 'null']
          description: Pairs and triples of any name. If off, only pairs of cats. On by default.
        early_close:
          type: [boolean, 'null']
          description: A Nope window closes once everyone has allowed. On by default.
        deal:
          description: With `booklet` the spare Defuses are shuffled in before the deal.
          type: [string, 'null']
          enum: [one_defuse, booklet, null]
        grace_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 2000
          description: How late an action may arrive and count, unless its own `think_ms` says that it was late.
            By default 2000, or half of the shortest clock if that is less.
          format: int64
        ready_check:
          type: [boolean, 'null']
          description: Players may seal seeds, and reveal them before the deal. On by default.
      additionalProperties: false
    Participation:
      type: object
      properties:
        organiser: {type: boolean}
        entered: {type: boolean}
        removed: {type: boolean, description: 'By the organiser, so that the caller cannot join.'}
        game_id:
          type: [string, 'null']
          description: The caller's table in this round, until it has ended.
      required: [entered, game_id, organiser, removed]
    Pause:
      type: object
      properties:
        seq: {type: integer, description: The `game_paused` event.}
        paused_ms: {type: integer, format: int64}
        resumed_ms:
          type: [integer, 'null']
          description: Null if the game was not resumed.
          format: int64
      required: [paused_ms, resumed_ms, seq]
    PileDealtData:
      type: object
      properties:
        count: {type: integer}
      required: [count]
      description: '`pile_dealt`, version 1. The draw pile was laid, top card first.'
    PileDealtSecret:
      type: object
      properties:
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [cards]
      description: The `secret.data` of `pile_dealt`.
    PileShuffledData:
      type: object
      properties:
        seat: {type: integer}
      required: [seat]
      description: '`pile_shuffled`, version 1. A Shuffle gave the draw pile a new order, top card first.'
    PileShuffledSecret:
      type: object
      properties:
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [cards]
      description: The `secret.data` of `pile_shuffled`.
    Play:
      type: object
      properties:
        seat: {type: integer}
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        target:
          type: [integer, 'null']
        named:
          type: [string, 'null']
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        nopes: {type: integer, description: An odd number cancels the play.}
      required: [cards, named, nopes, seat, target]
    PlayAllowedData:
      type: object
      properties:
        seat: {type: integer}
        prompt: {type: integer}
        by:
          type: string
          description: One of `player`, `deadline`; more may be added.
          x-extensible-enum: [player, deadline]
        think_ms:
          type: [integer, 'null']
          format: int64
      required: [by, prompt, seat]
      description: '`play_allowed`, versions 1 to 2, of which the later add the optional fields. A seat will not
        Nope in this window.'
    PlayFizzledData:
      type: object
      properties:
        seat: {type: integer}
        target: {type: integer}
      required: [seat, target]
      description: '`play_fizzled`, version 1. A Favor or pair moved nothing, because `target` had no cards.'
    PlayerCheckedInData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        seed:
          type: [string, 'null']
        seed_hash:
          type: [string, 'null']
      required: [player_id, seat, seed, seed_hash]
      description: '`player_checked_in`, version 1. A player came to their tournament''s table, or showed life after
        a roll call.


        They brought a seed or a sealed one unless these are null. A seed that they had sealed before stands.'
    PlayerConcededData:
      type: object
      properties:
        seat: {type: integer}
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [cards, seat]
      description: '`player_conceded`, version 1. A seat gave up. `cards` went to the discard pile.'
    PlayerExplodedData:
      type: object
      properties:
        seat: {type: integer}
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [cards, seat]
      description: '`player_exploded`, version 1. The card drawn was a Kitten, and the seat had no Defuse. `cards`
        went to the discard pile.'
    PlayerForfeitedData:
      type: object
      properties:
        seat: {type: integer}
        staff_id: {type: string}
        cards:
          type: array
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [cards, seat, staff_id]
      description: '`player_forfeited`, version 1. A referee put a seat out of the game. `cards` went to the discard
        pile.'
    PlayerJoinedData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        bot: {type: boolean}
        quick_match: {type: boolean}
        seed:
          type: [string, 'null']
        seed_hash:
          type: [string, 'null']
      required: [bot, player_id, quick_match, seat, seed]
      description: '`player_joined`, versions 1 to 2, of which the later add the optional fields. A player or bot
        took the next seat, and mixed `seed` into the shuffle unless it is null.'
    PlayerLeftData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
      required: [player_id, seat]
      description: '`player_left`, version 1. A player left the lobby, and the later seats moved down by one.'
    PlayerName:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 40
          description: In any script, emoji included. Counted in code points.
          examples: [Player one]
      required: [name]
      additionalProperties: false
    PlayerRemovedData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
      required: [player_id, seat]
      description: '`player_removed`, version 1. The host removed a player for good, and the later seats moved down
        by one.'
    PlayerReturnedData:
      type: object
      properties:
        seat: {type: integer}
        acted: {type: boolean}
        on_notice: {type: boolean}
      required: [acted, seat]
      description: '`player_returned`, versions 1 to 2, of which the later add the optional fields. A seat is no
        longer away: it acted, or else it said that it was back.


        A seat `on_notice` is away again at its next timeout, and must then act to return.'
    PlayerSeated:
      type: object
      properties:
        game_id: {type: string}
        version: {type: integer, description: The game's version then. Drop a message older than one that you have
            handled.}
        seat: {type: integer}
        player_id: {type: string}
        external_id:
          type: [string, 'null']
          description: The app's own id for this player. Null if the player has been erased.
      required: [external_id, game_id, player_id, seat, version]
    PlayerSeatedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/PlayerSeated'}
      required: [data, timestamp, type]
      description: One of the app's players has taken a seat, or been given one.
    PlayerStreamEvent:
      type: object
      description: One server-sent event. Read these with a library for that, and not a generated call.
      properties:
        event:
          type: string
          x-extensible-enum: [game, notice, problem]
        id: {type: string, description: The cursor to reconnect with.}
        retry: {type: integer, description: Milliseconds to wait before reconnecting.}
        data:
          type: string
          contentMediaType: application/json
          contentSchema:
            anyOf:
            - {$ref: '#/components/schemas/GameSummary'}
            - {$ref: '#/components/schemas/Notice'}
            - {$ref: '#/components/schemas/Problem'}
      required: [event, data]
    PlayerWentAwayData:
      type: object
      properties:
        seat: {type: integer}
      required: [seat]
      description: '`player_went_away`, version 1. A seat missed three deadlines in a row.'
    Presence:
      type: object
      properties:
        connected:
          type: array
          description: The seats with this game's stream or a long poll open, or their player's own stream.
          items: {type: integer}
      required: [connected]
    Problem:
      type: object
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        code:
          type: string
          description: One of `rate_limited`, `unauthenticated`, `method_not_allowed`, `too_large`, `malformed_json`,
            `malformed_request`, `invalid_request`, `not_found`, `forbidden`, `suspended`, `too_late`, `stale_prompt`,
            `history_changed`, `not_in_lobby`, `not_playing`, `not_over`, `game_full`, `not_enough_players`, `already_seeded`,
            `already_ruled`, `limit_reached`, `illegal_action`, `game_damaged`, `internal_error`, `unavailable`;
            more may be added.
          x-extensible-enum: [rate_limited, unauthenticated, method_not_allowed, too_large, malformed_json, malformed_request,
            invalid_request, not_found, forbidden, suspended, too_late, stale_prompt, history_changed, not_in_lobby,
            not_playing, not_over, game_full, not_enough_players, already_seeded, already_ruled, limit_reached,
            illegal_action, game_damaged, internal_error, unavailable]
        request_id: {type: string, description: 'Also in the `X-Request-Id` header, and in the server''s log.'}
        errors:
          type: array
          description: For `invalid_request`. Otherwise empty.
          items: {$ref: '#/components/schemas/FieldError'}
        annex_receipt:
          description: For a refused action that the annex has kept.
          anyOf:
          - {$ref: '#/components/schemas/AnnexReceipt'}
          - {type: 'null'}
        late_by_ms:
          type: [integer, 'null']
          description: For `too_late`.
          format: int64
        until_ms:
          type: [integer, 'null']
          description: 'For `suspended`: when it ends. Null for good.'
          format: int64
        reason:
          type: [string, 'null']
          description: 'For `suspended`: the moderator''s words.'
        update:
          description: 'For `too_late` and `stale_prompt`: what has happened since that prompt.'
          anyOf:
          - {$ref: '#/components/schemas/Update'}
          - {type: 'null'}
      required: [code, detail, errors, late_by_ms, request_id, status, title, type, update]
      description: 'RFC 9457. Branch on `code`: the words of `detail` may change.'
    Prompt:
      type: object
      properties:
        id: {type: integer, description: The `seq` of the event that opened it.}
        kind:
          type: string
          description: One of `turn`, `nope`, `favor`, `place_kitten`; more may be added.
          x-extensible-enum: [turn, nope, favor, place_kitten]
        waiting_for:
          type: array
          description: Seats. Empty for a Nope window with `early_close` off.
          items: {type: integer}
        since_ms: {type: integer, description: When its clock last started., format: int64}
        deadline_ms: {type: integer, description: 'While the game is paused, the deadline that it will have if the
            pause runs out.', format: int64}
        play:
          description: Set for `nope` and `favor`.
          anyOf:
          - {$ref: '#/components/schemas/Play'}
          - {type: 'null'}
      required: [deadline_ms, id, kind, play, since_ms, waiting_for]
    PromptExtendedData:
      type: object
      properties:
        prompt: {type: integer}
        missed_deadline_ms: {type: integer, format: int64}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, missed_deadline_ms, prompt]
      description: '`prompt_extended`, version 1. The service was down during the open prompt, so it has its whole
        time again.'
    PromptHistory:
      type: object
      properties:
        id: {type: integer, description: The event that opened it.}
        kind:
          type: string
          description: One of `turn`, `nope`, `favor`, `place_kitten`; more may be added.
          x-extensible-enum: [turn, nope, favor, place_kitten]
        play_seq:
          type: [integer, 'null']
          description: For a Nope window, the `cards_played` event that it is about.
        opened_ms: {type: integer, format: int64}
        allowed_ms: {type: integer, description: 'The time that it gave, not counting pauses and extensions.', format: int64}
        deadline_ms: {type: integer, description: As its clock last ran. `late_by_ms` counts from this., format: int64}
        grace_ms: {type: integer, format: int64}
        closed_ms:
          type: [integer, 'null']
          description: Null while it is open.
          format: int64
        pauses:
          type: array
          items: {$ref: '#/components/schemas/Pause'}
        extensions:
          type: array
          items: {$ref: '#/components/schemas/Extension'}
        offers:
          type: [array, 'null']
          description: What the complainant could do when it opened. Null if withheld.
          items: {$ref: '#/components/schemas/Offer'}
        answer:
          description: The complainant's answer, or the one made for them at the deadline.
          anyOf:
          - {$ref: '#/components/schemas/Event'}
          - {type: 'null'}
      required: [allowed_ms, answer, closed_ms, deadline_ms, extensions, grace_ms, id, kind, offers, opened_ms,
        pauses, play_seq]
      description: A prompt from its opening to its end, and the complainant's part in it.
    Proofs:
      type: object
      properties:
        ending: {type: string}
        annex:
          type: [string, 'null']
          description: Of the latest head of the annex. Null if none has been entered.
      required: [annex, ending]
      description: Each is a `c2sp.org/tlog-proof`, with its entry as the extra data.
    QuickMatch:
      type: object
      properties:
        max_players:
          type: [integer, 'null']
          minimum: 2
          maximum: 5
          description: The size of the table. Two by default.
          examples: [2]
        rated:
          type: [boolean, 'null']
          description: Meet others who want a rated game.
        bots_after_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 604800000
          description: Bots fill the table once every seat has waited as long as it asked. Not with `rated`.
          format: int64
        options:
          anyOf:
          - {$ref: '#/components/schemas/OptionsInput'}
          - {type: 'null'}
        rules_version:
          type: [integer, 'null']
          minimum: 1
          maximum: 3
          description: The newest by default.
        seed:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{32,64}$
          description: Random hex digits to mix into the shuffle. Taken only on joining a table that is already
            open.
          examples: [5f1c0a9e7b3d48c2a6e40d917fb2c835]
        seed_hash:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{64,64}$
          description: 'A sealed seed, at a table with `ready_check`: the SHA-256 of its text.'
      additionalProperties: false
    RatedGame:
      type: object
      properties:
        game_id: {type: string}
        ended_ms: {type: integer, format: int64}
        place: {type: integer}
        players: {type: integer}
        rating: {type: integer, description: After this game.}
        change: {type: integer}
        voided: {type: boolean}
        counted: {type: boolean, description: 'False if it was voided, or quick match had seated this very table
            too often that day.'}
      required: [change, counted, ended_ms, game_id, place, players, rating, voided]
    RatedGamePage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/RatedGame'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    Rating:
      type: object
      properties:
        rank:
          type: [integer, 'null']
          description: Shared by equal ratings. Null with no rated game, or while suspended.
        player_id: {type: string}
        name:
          type: [string, 'null']
        rating: {type: integer, description: '1,000 at first. It is a cautious estimate, which rises as it becomes
            surer.'}
        provisional: {type: boolean, description: Fewer than ten games have counted.}
        played: {type: integer, description: Rated games that count.}
      required: [name, played, player_id, provisional, rank, rating]
    RatingPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Rating'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    Ready:
      type: object
      properties:
        seed:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{32,64}$
          description: The seed that was sealed, exactly as it was hashed.
        without_seed:
          type: [boolean, 'null']
          description: In place of `seed`, from a device that does not hold it.
        next_seed_hash: {type: string, pattern: '^[0-9a-fA-F]{64,64}$', description: 'A new sealed seed, which takes
            effect if this check fails.'}
      required: [next_seed_hash]
      additionalProperties: false
    ReadyCheck:
      type: object
      properties:
        waiting_for:
          type: array
          description: The seats whose sealed seeds are still to be revealed.
          items: {type: integer}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, waiting_for]
      description: Seats and seeds are frozen. Keep this Update's receipt, and only then reveal your seed.
    ReadyCheckFailedData:
      type: object
      properties:
        seats:
          type: array
          items: {type: integer}
        player_ids:
          type: array
          items: {type: string}
      required: [player_ids, seats]
      description: '`ready_check_failed`, version 1. These seats did not answer in time. Their players are unseated,
        and the later seats move down.


        With no seats, the check ended because a player was unseated during it.'
    ReadyCheckOpenedData:
      type: object
      properties:
        waiting_for:
          type: array
          items: {type: integer}
        deadline_ms: {type: integer, format: int64}
        first_seat:
          type: [integer, 'null']
        automatic: {type: boolean}
      required: [automatic, deadline_ms, first_seat, waiting_for]
      description: '`ready_check_opened`, version 1. Seats, seeds and a named first seat are frozen until the sealed
        seeds are revealed.'
    Receipt:
      type: object
      properties:
        kind:
          type: string
          description: One of `ninelives-receipt/1`, `ninelives-annex-receipt/1`, `ninelives-tournament-receipt/1`;
            more may be added.
          x-extensible-enum: [ninelives-receipt/1, ninelives-annex-receipt/1, ninelives-tournament-receipt/1]
        key_id: {type: string}
        game_id: {type: string}
        seq: {type: integer}
        hash: {type: string}
        signature: {type: string, description: 'Ed25519, over the canonical receipt less this field.'}
      required: [game_id, hash, key_id, kind, seq, signature]
      description: 'The server''s signature on a chain up to `seq`. Keep it: a history that contradicts it is a
        forgery.'
      examples:
      - {kind: ninelives-receipt/1, key_id: 139e3940e64b5491, game_id: 00b5e1c49f27d08a6c31, seq: 8, hash: 1dd67a6fa0cbdaaab856f8e53890c87a0d175ffb033538d1dbb58fe35617f5b9,
        signature: 7917be5ae075bff0e28672d754c7d22c9d76af0b926d1842e826552ab35af275ebd7dbcb877212db953e57df4d69680d889caba786e269cc56c344500b39050d}
    Record:
      type: object
      properties:
        format:
          type: string
          description: One of `ninelives-record/1`; more may be added.
          x-extensible-enum: [ninelives-record/1]
        game_id: {type: string}
        server_seed: {type: string}
        events:
          type: array
          items: {$ref: '#/components/schemas/Event'}
        receipt: {$ref: '#/components/schemas/Receipt'}
        annex: {description: 'A second chain: refused actions, staff reads, disputes and rulings.', $ref: '#/components/schemas/Chain'}
        voided: {type: boolean}
        public_keys:
          type: array
          description: The server's, in hex, as `/v1/signing-keys` lists them.
          items: {type: string}
      required: [annex, events, format, game_id, public_keys, receipt, server_seed, voided]
      description: A whole game with every secret. `ninelives verify` checks it offline.
    RecordedAction:
      type: object
      properties:
        type:
          type: string
          description: One of `play`, `draw`, `nope`, `allow`, `give`, `place_kitten`; more may be added.
          x-extensible-enum: [play, draw, nope, allow, give, place_kitten]
        prompt: {type: integer}
        cards:
          type: [array, 'null']
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        target:
          type: [integer, 'null']
        named:
          type: [string, 'null']
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        card:
          type: [string, 'null']
          description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
            `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
            be added.
          x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
            cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        position:
          type: [integer, 'null']
      required: [card, cards, named, position, prompt, target, type]
      description: As it stands in an event.
    RecordedEntrant:
      type: object
      properties:
        player_id: {type: string}
        bot: {type: boolean}
      required: [bot, player_id]
      description: As it stands in an event.
    RecordedSigned:
      type: object
      properties:
        seq: {type: integer}
        public_key: {type: string}
        signature: {type: string}
      required: [public_key, seq, signature]
      description: As it stands in an event.
    RegisteredWebhook:
      type: object
      properties:
        id: {type: string}
        url: {type: string}
        events:
          type: array
          items:
            type: string
            description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
              `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
              `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
              `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
            x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
              dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
              tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
              tournament.dispute, report.opened]
        created_ms: {type: integer, format: int64}
        prompt_kinds:
          type: [array, 'null']
          description: Null for all kinds.
          items:
            type: string
            description: One of `turn`, `nope`, `favor`, `place_kitten`; more may be added.
            x-extensible-enum: [turn, nope, favor, place_kitten]
        unanswered_after_ms:
          type: [integer, 'null']
          format: int64
        when_disconnected: {type: boolean}
        disabled_ms:
          type: [integer, 'null']
          description: When it was switched off. Null while it is on.
          format: int64
        disabled_reason:
          type: [string, 'null']
          description: '`gone`: its receiver answered 410. One of `gone`; more may be added.'
          x-extensible-enum: [gone]
        secret: {type: string, description: Shown only this once. Give it to a Standard Webhooks library to check
            each message.}
      required: [created_ms, events, id, secret, url]
    Reinstatement:
      type: object
      properties:
        reason:
          type: [string, 'null']
          minLength: 1
          maxLength: 2000
          description: For other moderators.
          examples: [Appeal upheld.]
      additionalProperties: false
    Rematch:
      type: object
      properties:
        seed:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{32,64}$
          description: Random hex digits to mix into the shuffle. Taken only on joining a table that is already
            open.
          examples: [5f1c0a9e7b3d48c2a6e40d917fb2c835]
        seed_hash:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{64,64}$
          description: 'A sealed seed, at a table with `ready_check`: the SHA-256 of its text.'
      additionalProperties: false
    RematchOffered:
      type: object
      properties:
        game_id: {type: string}
        version: {type: integer, description: The game's version then. Drop a message older than one that you have
            handled.}
        seat: {type: integer}
        player_id: {type: string}
        external_id:
          type: [string, 'null']
          description: The app's own id for this player. Null if the player has been erased.
        rematch_of: {type: string, description: The old game.}
        offered_by: {$ref: '#/components/schemas/SeatedPlayer'}
      required: [external_id, game_id, offered_by, player_id, rematch_of, seat, version]
      description: '`game_id` is the new lobby. The player is the one who is asked, with their seat in the old game.'
    RematchOfferedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/RematchOffered'}
      required: [data, timestamp, type]
      description: One of the app's players is offered a rematch.
    Renaming:
      type: object
      properties:
        reason:
          type: [string, 'null']
          minLength: 1
          maxLength: 2000
          description: For other moderators.
          examples: [Appeal upheld.]
        name:
          type: [string, 'null']
          minLength: 1
          maxLength: 40
          description: To change a locked name, send `name_locked` too.
          examples: [Player one]
        name_locked:
          type: [boolean, 'null']
          description: Whether the player is kept from changing it.
      additionalProperties: false
    Report:
      type: object
      properties:
        id: {type: string}
        status:
          type: string
          description: One of `open`, `closed`; more may be added.
          x-extensible-enum: [open, closed]
        player_id: {type: string}
        player_name:
          type: [string, 'null']
          description: Their name now.
        reported_name:
          type: [string, 'null']
          description: Their name when the report was made.
        reporter_id: {type: string}
        reporter_name:
          type: [string, 'null']
        game_id:
          type: [string, 'null']
        reason: {type: string, description: Empty if the reporter has been erased.}
        created_ms: {type: integer, format: int64}
        closing:
          anyOf:
          - {$ref: '#/components/schemas/Closing'}
          - {type: 'null'}
      required: [closing, created_ms, game_id, id, player_id, player_name, reason, reported_name, reporter_id, reporter_name,
        status]
    ReportClosing:
      type: object
      properties:
        outcome:
          description: Whether the report stands.
          type: [string, 'null']
          enum: [upheld, rejected, null]
        note:
          type: [string, 'null']
          minLength: 1
          maxLength: 2000
          description: For other moderators.
          examples: [Renamed and locked.]
      additionalProperties: false
    ReportNews:
      type: object
      properties:
        report_id: {type: string}
        player_id: {type: string, description: Who is reported.}
        game_id:
          type: [string, 'null']
      required: [game_id, player_id, report_id]
    ReportOpenedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/ReportNews'}
      required: [data, timestamp, type]
      description: One of the app's players has reported another.
    ReportPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Report'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    RevealMissedData:
      type: object
      properties:
        seats:
          type: array
          items: {type: integer}
        player_ids:
          type: array
          items: {type: string}
        by:
          type: string
          description: One of `player`, `deadline`; more may be added.
          x-extensible-enum: [player, deadline]
      required: [by, player_ids, seats]
      description: '`reveal_missed`, version 1. The ready check ended without these seats'' seeds. They stay seated,
        and no seed of it is used.'
    Revealed:
      type: object
      properties:
        hands:
          type: array
          description: By seat.
          items:
            type: array
            items:
              type: string
              description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
                `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more
                may be added.
              x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope,
                tacocat, cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        draw_pile:
          type: array
          description: Top first.
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
      required: [draw_pile, hands]
    RollCalledData:
      type: object
      properties:
        waiting_for:
          type: array
          items: {type: integer}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, waiting_for]
      description: '`roll_called`, version 1. The service looked for life at a full quick-match table. The seats
        that showed none must check in.'
    RoundNews:
      type: object
      properties:
        tournament_id: {type: string}
        version: {type: integer, description: The tournament's version then.}
        round: {type: integer}
      required: [round, tournament_id, version]
    RoundOpenedNews:
      type: object
      properties:
        tournament_id: {type: string}
        version: {type: integer, description: The tournament's version then.}
        round: {type: integer}
        tables:
          type: array
          items: {$ref: '#/components/schemas/SeatedTable'}
      required: [round, tables, tournament_id, version]
    Ruling:
      type: object
      properties:
        outcome:
          type: string
          description: One of `upheld`, `rejected`; more may be added.
          x-extensible-enum: [upheld, rejected]
        note: {type: string}
        voided: {type: boolean}
        staff_id: {type: string}
        staff_name:
          type: [string, 'null']
        ruled_ms: {type: integer, format: int64}
        annex_receipt: {$ref: '#/components/schemas/AnnexReceipt'}
      required: [note, outcome, ruled_ms, staff_id, staff_name, voided]
    RulingNews:
      type: object
      properties:
        game_id: {type: string}
        version: {type: integer, description: The game's version then. Drop a message older than one that you have
            handled.}
        seat:
          type: [integer, 'null']
        player_id:
          type: [string, 'null']
        external_id:
          type: [string, 'null']
          description: The app's own id for this player. Null if the player has been erased.
        dispute_id: {type: string}
        seq: {type: integer, description: The event that is disputed.}
        outcome:
          type: string
          description: One of `upheld`, `rejected`; more may be added.
          x-extensible-enum: [upheld, rejected]
        voided: {type: boolean, description: Whether the ruling voided the game's result.}
      required: [dispute_id, external_id, game_id, outcome, player_id, seat, seq, version, voided]
    Seat:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        name:
          type: [string, 'null']
          description: Null if the player has been erased.
        bot: {type: boolean}
        place:
          type: [integer, 'null']
          description: 1 for the winner, 2 for the last to go out. Null while still in.
      required: [bot, name, player_id, seat]
    SeatMustAct:
      type: object
      properties:
        game_id: {type: string}
        version: {type: integer, description: The game's version then. Drop a message older than one that you have
            handled.}
        seat: {type: integer}
        player_id: {type: string}
        external_id:
          type: [string, 'null']
          description: The app's own id for this player. Null if the player has been erased.
        prompt: {type: integer, description: 'The prompt''s id. For a check-in or a ready check, the same as `version`.'}
        kind:
          type: string
          description: One of `turn`, `nope`, `favor`, `place_kitten`, `check_in`, `ready_check`; more may be added.
          x-extensible-enum: [turn, nope, favor, place_kitten, check_in, ready_check]
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, external_id, game_id, kind, player_id, prompt, seat, version]
    SeatMustActMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/SeatMustAct'}
      required: [data, timestamp, type]
      description: A prompt waits for one of the app's players, or its clock has started again.
    SeatMustBeReady:
      type: object
      properties:
        game_id: {type: string}
        version: {type: integer, description: The game's version then. Drop a message older than one that you have
            handled.}
        seat: {type: integer}
        player_id: {type: string}
        external_id:
          type: [string, 'null']
          description: The app's own id for this player. Null if the player has been erased.
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, external_id, game_id, player_id, seat, version]
    SeatMustBeReadyMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/SeatMustBeReady'}
      required: [data, timestamp, type]
      description: A ready check or a check-in waits for one of the app's players, or its clock has started again.
    SeatView:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        name:
          type: [string, 'null']
          description: Null if the player has been erased.
        bot: {type: boolean}
        place:
          type: [integer, 'null']
          description: 1 for the winner, 2 for the last to go out. Null while still in.
        alive: {type: boolean}
        away: {type: boolean, description: 'Missed three deadlines in a row, and has not acted since.'}
        cards: {type: integer, description: The size of the hand.}
      required: [alive, away, bot, cards, name, player_id, seat]
    SeatedPlayer:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        external_id:
          type: [string, 'null']
          description: The app's own id for this player. Null if the player has been erased.
      required: [external_id, player_id, seat]
    SeatedTable:
      type: object
      properties:
        game_id: {type: string}
        player_ids:
          type: array
          items: {type: string}
      required: [game_id, player_ids]
    Secret:
      type: object
      properties:
        seen_by:
          type: array
          description: The seats that are shown it during play.
          items: {type: integer}
        salt: {type: string}
        data:
          type: object
          description: Its shape is the schema named for the event's type, ending in `Secret`.
          patternProperties:
            ? ''
            : {}
      required: [data, salt, seen_by]
    SecretsReadData:
      type: object
      properties:
        game_seq: {type: integer}
        staff_id: {type: string}
        seq: {type: integer}
        seat:
          type: [integer, 'null']
      required: [game_seq, seat, seq, staff_id]
      description: '`secrets_read`, version 1. Staff saw cards of the running game as of `seq`: those of `seat`,
        or all if it is null.'
    Seed:
      type: object
      properties:
        seed:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{32,64}$
          description: Random hex digits to mix into the shuffle.
          examples: [5f1c0a9e7b3d48c2a6e40d917fb2c835]
        seed_hash:
          type: [string, 'null']
          pattern: ^[0-9a-fA-F]{64,64}$
          description: 'A sealed seed, at a table with `ready_check`: the SHA-256 of its text.'
      additionalProperties: false
      description: One of the two is needed.
    SeedAddedData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        seed: {type: string}
      required: [player_id, seat, seed]
      description: '`seed_added`, version 1. A player mixed a seed into the shuffle. It stays in, even if they leave.'
    SeedRevealedData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        seed: {type: string}
        next_seed_hash: {type: string}
      required: [next_seed_hash, player_id, seat, seed]
      description: '`seed_revealed`, version 1. A player answered the ready check. If it fails, `next_seed_hash`
        becomes their sealed seed.'
    SeedSealedData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        seed_hash: {type: string}
      required: [player_id, seat, seed_hash]
      description: '`seed_sealed`, version 1. A player committed to a seed, in place of any that they had sealed.
        It leaves with them.'
    SeedWithheldData:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        next_seed_hash:
          type: [string, 'null']
      required: [next_seed_hash, player_id, seat]
      description: '`seed_withheld`, version 1. A player answered the ready check from a device that lacks their
        seed.


        `next_seed_hash` becomes their sealed seed. It is null if they have withheld one here before.'
    SignIn:
      type: object
      properties:
        code:
          type: string
          minLength: 1
          maxLength: 64
          description: In any case, with spaces or hyphens.
          examples: [K7QM2-XPD9A]
        name:
          type: [string, 'null']
          minLength: 1
          maxLength: 40
          description: A label for this device.
          examples: [Tablet]
      required: [code]
      additionalProperties: false
    SignInCode:
      type: object
      properties:
        code: {type: string, description: For a person to type on the second device. Whoever does becomes this player.}
        expires_ms: {type: integer, format: int64}
      required: [code, expires_ms]
    SignedIn:
      type: object
      properties:
        id: {type: string}
        name: {type: string}
        token: {type: string, description: 'Shown only this once. Send it as `Authorization: Bearer TOKEN`.'}
        token_id: {type: string}
        expires_ms:
          type: [integer, 'null']
          description: The token's. Null if it lasts until it is revoked.
          format: int64
      required: [expires_ms, id, name, token, token_id]
      description: The player, and a token for this device alone.
    SigningKey:
      type: object
      properties:
        key_id: {type: string}
        public_key: {type: string, description: 'Ed25519, in hex.'}
        current: {type: boolean, description: Whether the process that answered signs with it.}
      required: [current, key_id, public_key]
    SigningKeys:
      type: object
      properties:
        keys:
          type: array
          description: Retired keys stay listed.
          items: {$ref: '#/components/schemas/SigningKey'}
      required: [keys]
    StaffName:
      type: object
      properties:
        id: {type: string}
        name:
          type: [string, 'null']
      required: [id, name]
    StakesSetData:
      type: object
      properties:
        rated: {type: boolean}
        label:
          type: [string, 'null']
        tournament_id:
          type: [string, 'null']
        round:
          type: [integer, 'null']
        organiser_id:
          type: [string, 'null']
        check_in_ms:
          type: [integer, 'null']
          format: int64
      required: [check_in_ms, label, organiser_id, rated, round, tournament_id]
      description: '`stakes_set`, version 1. What the game counts for. Only a game that counts for something has
        one, right after its creation.


        The last four are set at a tournament''s table, whose players have `check_in_ms` to check in.'
    Standing:
      type: object
      properties:
        rank: {type: integer, description: Players with the same wins and games share a rank.}
        player_id: {type: string}
        name:
          type: [string, 'null']
        played: {type: integer}
        won: {type: integer}
      required: [name, played, player_id, rank, won]
    StandingPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Standing'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    Start:
      type: object
      properties:
        first_seat:
          type: [integer, 'null']
          minimum: 0
          maximum: 4
          description: Who goes first. Left to chance by default.
          examples: [0]
      additionalProperties: false
    Statistics:
      type: object
      properties:
        player_id: {type: string}
        name:
          type: [string, 'null']
        played: {type: integer}
        won: {type: integer}
        conceded: {type: integer}
        played_with_bots: {type: integer}
        won_with_bots: {type: integer}
      required: [conceded, name, played, played_with_bots, player_id, won, won_with_bots]
      description: Finished games that were not voided. Those with bots are counted apart.
    StreamEvent:
      type: object
      description: One server-sent event. Read these with a library for that, and not a generated call.
      properties:
        event:
          type: string
          x-extensible-enum: [update, problem, presence]
        id: {type: string, description: 'On an update: the view''s version.'}
        retry: {type: integer, description: Milliseconds to wait before reconnecting.}
        data:
          type: string
          contentMediaType: application/json
          contentSchema:
            anyOf:
            - {$ref: '#/components/schemas/Update'}
            - {$ref: '#/components/schemas/Problem'}
            - {$ref: '#/components/schemas/Presence'}
      required: [event, data]
    SuspendedPlayer:
      type: object
      properties:
        staff_id: {type: string}
        since_ms: {type: integer, format: int64}
        until_ms:
          type: [integer, 'null']
          description: Null for good.
          format: int64
        reason:
          type: [string, 'null']
        player_id: {type: string}
        name:
          type: [string, 'null']
        staff_name:
          type: [string, 'null']
      required: [name, player_id, reason, since_ms, staff_id, staff_name, until_ms]
    SuspendedPlayerPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/SuspendedPlayer'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    Suspension:
      type: object
      properties:
        staff_id: {type: string}
        since_ms: {type: integer, format: int64}
        until_ms:
          type: [integer, 'null']
          description: Null for good.
          format: int64
        reason:
          type: [string, 'null']
      required: [reason, since_ms, staff_id, until_ms]
    TableDisputeNews:
      type: object
      properties:
        tournament_id: {type: string}
        game_id: {type: string}
        dispute_id: {type: string}
      required: [dispute_id, game_id, tournament_id]
    TemplateVariant:
      type: object
      properties:
        key: {type: string, description: 'Stable, so that a translation can be kept under it.'}
        slot: {type: string, description: 'The `{slot}` that it may fill.'}
        when:
          type: object
          description: The values that the event's fields must have. A missing field is null.
          patternProperties:
            ? ''
            : {}
        text: {type: string, description: 'A template, like the event''s own.'}
      required: [key, slot, text, when]
    Ticket:
      type: object
      properties:
        ticket: {type: string, description: For this game's stream alone. It opens any number of connections until
            it expires.}
        expires_ms: {type: integer, format: int64}
      required: [expires_ms, ticket]
    Token:
      type: object
      properties:
        id: {type: string}
        name:
          type: [string, 'null']
        created_ms: {type: integer, format: int64}
        current: {type: boolean, description: Whether this request was made with it.}
        expires_ms:
          type: [integer, 'null']
          description: Null if it lasts until it is revoked.
          format: int64
        last_used_ms:
          type: [integer, 'null']
          description: To within a minute. Null if no use is known.
          format: int64
      required: [created_ms, current, id, name]
    TokenPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Token'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    Tournament:
      type: object
      properties:
        id: {type: string}
        name: {type: string, description: Empty if its organiser has been erased.}
        status:
          type: string
          description: One of `open`, `running`, `finished`, `cancelled`; more may be added.
          x-extensible-enum: [open, running, finished, cancelled]
        version: {type: integer, description: The number of its events.}
        round: {type: integer, description: The latest round that has opened. 0 before the first.}
        rounds: {type: integer}
        table_size: {type: integer}
        visibility:
          type: string
          description: One of `private`, `public`; more may be added.
          x-extensible-enum: [private, public]
        rated: {type: boolean}
        label:
          type: [string, 'null']
        options: {$ref: '#/components/schemas/Options'}
        organiser_id: {type: string, description: 'A player''s id, or an app''s.'}
        organiser_name:
          type: [string, 'null']
        created_ms: {type: integer, format: int64}
        starts_at_ms:
          type: [integer, 'null']
          format: int64
        check_in_ms: {type: integer, format: int64}
        break_ms: {type: integer, format: int64}
        next_round_ms:
          type: [integer, 'null']
          description: When the next round is seated, if the clock decides that.
          format: int64
        seed_commitment: {type: string, description: 'SHA-256 of the seed behind the seating, which the record reveals
            at the end.'}
        players: {type: integer, description: Those who have entered and not withdrawn.}
        cancel_reason:
          type: [string, 'null']
          description: One of `organiser`, `app`, `operator`, `too_few_players`, `no_games_played`, `idle`; more
            may be added.
          x-extensible-enum: [organiser, app, operator, too_few_players, no_games_played, idle]
        you:
          description: Null with no token.
          anyOf:
          - {$ref: '#/components/schemas/Participation'}
          - {type: 'null'}
        winner_id:
          type: [string, 'null']
          description: Null until it has finished, and if its leader has no points.
        tables:
          type: array
          description: This round's.
          items: {$ref: '#/components/schemas/TournamentTable'}
        standings:
          type: array
          items: {$ref: '#/components/schemas/TournamentStanding'}
      required: [break_ms, cancel_reason, check_in_ms, created_ms, id, label, name, next_round_ms, options, organiser_id,
        organiser_name, players, rated, round, rounds, seed_commitment, standings, starts_at_ms, status, table_size,
        tables, version, visibility, winner_id, you]
    TournamentCancelledMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/CancellationNews'}
      required: [data, timestamp, type]
      description: A tournament was cancelled.
    TournamentChange:
      type: object
      properties:
        name:
          type: [string, 'null']
          minLength: 1
          maxLength: 100
          description: One line, in any script.
          examples: [Saturday night]
        starts_at_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 9007199254740991
          description: When it starts by itself.
          format: int64
      additionalProperties: false
    TournamentChangedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/ChangeNews'}
      required: [data, timestamp, type]
      description: A tournament's name or starting time was corrected.
    TournamentCorrectedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/CorrectionNews'}
      required: [data, timestamp, type]
      description: A game of a tournament was voided, and its standings have changed.
    TournamentDisputeMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/TableDisputeNews'}
      required: [data, timestamp, type]
      description: A dispute was opened in a tournament that the app organises. It comes at once, even during play.
    TournamentEvent:
      type: object
      properties:
        seq: {type: integer, description: '1, 2, 3 and so on, with no gap.'}
        type:
          type: string
          description: One of `tournament_created`, `tournament_amended`, `player_entered`, `player_withdrew`, `round_seated`,
            `round_opened`, `table_ended`, `round_closed`, `tournament_finished`, `tournament_cancelled`; more may
            be added.
          x-extensible-enum: [tournament_created, tournament_amended, player_entered, player_withdrew, round_seated,
            round_opened, table_ended, round_closed, tournament_finished, tournament_cancelled]
        v: {type: integer, description: The version of the type's shape.}
        at_ms: {type: integer, format: int64}
        data:
          type: object
          patternProperties:
            ? ''
            : {}
        secret:
          description: Null if the event has none, or it is not for this viewer.
          anyOf:
          - {$ref: '#/components/schemas/Secret'}
          - {type: 'null'}
        sealed:
          type: [string, 'null']
          description: SHA-256 of the canonical secret.
        hash: {type: string, description: 'SHA-256 of the canonical `{game_id, prev, seq, type, v, at_ms, data,
            sealed}`.'}
      required: [at_ms, data, hash, sealed, secret, seq, type, v]
      description: Hashed as a game's event is. docs/leagues.md has the fields of each type.
    TournamentFinishedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/TournamentNews'}
      required: [data, timestamp, type]
      description: A tournament has had its last round.
    TournamentNews:
      type: object
      properties:
        tournament_id: {type: string}
        version: {type: integer, description: The tournament's version then.}
      required: [tournament_id, version]
    TournamentPlayerEnteredMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/EntrantNews'}
      required: [data, timestamp, type]
      description: A player has entered one of the app's tournaments.
    TournamentPlayerWithdrewMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/EntrantNews'}
      required: [data, timestamp, type]
      description: A player has left a tournament, or been removed from it.
    TournamentRecord:
      type: object
      properties:
        format:
          type: string
          description: One of `ninelives-tournament/1`; more may be added.
          x-extensible-enum: [ninelives-tournament/1]
        tournament_id: {type: string}
        events:
          type: array
          items: {$ref: '#/components/schemas/TournamentEvent'}
        receipt: {description: Its `game_id` is the tournament's id., $ref: '#/components/schemas/Receipt'}
        public_keys:
          type: array
          description: Every key that has signed receipts here, in hex.
          items: {type: string}
      required: [events, format, public_keys, receipt, tournament_id]
    TournamentRound:
      type: object
      properties:
        round: {type: integer}
        closed_ms:
          type: [integer, 'null']
          description: When its last table had ended.
          format: int64
        tables:
          type: array
          items: {$ref: '#/components/schemas/TournamentTable'}
      required: [closed_ms, round, tables]
    TournamentRoundClosedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/RoundNews'}
      required: [data, timestamp, type]
      description: Every table of a round has ended.
    TournamentRoundOpenedMessage:
      type: object
      properties:
        type:
          type: string
          description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
            `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
            `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
            `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
          x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
            dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
            tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
            tournament.dispute, report.opened]
        timestamp: {type: string, description: 'When it happened, in ISO 8601.'}
        data: {$ref: '#/components/schemas/RoundOpenedNews'}
      required: [data, timestamp, type]
      description: A round's tables wait for their players to check in.
    TournamentRoundPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/TournamentRound'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    TournamentStanding:
      type: object
      properties:
        rank: {type: integer, description: 'No two share one: ties go by `wins`, then `opponent_points`, then by
            lot.'}
        player_id: {type: string}
        name:
          type: [string, 'null']
        points: {type: integer, description: 'For each table, 12 times the share of it that the player beat.'}
        wins: {type: integer}
        opponent_points: {type: integer, description: 'For each table, 12 times the mean of the opponents'' points.'}
        played: {type: integer}
        withdrawn: {type: boolean}
        removed: {type: boolean, description: 'By the organiser. Such a player ranks below all others, and never
            wins.'}
        suspended: {type: boolean, description: Whether the player is suspended now.}
      required: [name, opponent_points, played, player_id, points, rank, removed, suspended, wins, withdrawn]
    TournamentSummary:
      type: object
      properties:
        id: {type: string}
        name: {type: string, description: Empty if its organiser has been erased.}
        status:
          type: string
          description: One of `open`, `running`, `finished`, `cancelled`; more may be added.
          x-extensible-enum: [open, running, finished, cancelled]
        version: {type: integer, description: The number of its events.}
        round: {type: integer, description: The latest round that has opened. 0 before the first.}
        rounds: {type: integer}
        table_size: {type: integer}
        visibility:
          type: string
          description: One of `private`, `public`; more may be added.
          x-extensible-enum: [private, public]
        rated: {type: boolean}
        label:
          type: [string, 'null']
        options: {$ref: '#/components/schemas/Options'}
        organiser_id: {type: string, description: 'A player''s id, or an app''s.'}
        organiser_name:
          type: [string, 'null']
        created_ms: {type: integer, format: int64}
        starts_at_ms:
          type: [integer, 'null']
          format: int64
        check_in_ms: {type: integer, format: int64}
        break_ms: {type: integer, format: int64}
        next_round_ms:
          type: [integer, 'null']
          description: When the next round is seated, if the clock decides that.
          format: int64
        seed_commitment: {type: string, description: 'SHA-256 of the seed behind the seating, which the record reveals
            at the end.'}
        players: {type: integer, description: Those who have entered and not withdrawn.}
        cancel_reason:
          type: [string, 'null']
          description: One of `organiser`, `app`, `operator`, `too_few_players`, `no_games_played`, `idle`; more
            may be added.
          x-extensible-enum: [organiser, app, operator, too_few_players, no_games_played, idle]
        you:
          description: Null with no token.
          anyOf:
          - {$ref: '#/components/schemas/Participation'}
          - {type: 'null'}
      required: [break_ms, cancel_reason, check_in_ms, created_ms, id, label, name, next_round_ms, options, organiser_id,
        organiser_name, players, rated, round, rounds, seed_commitment, starts_at_ms, status, table_size, version,
        visibility, you]
    TournamentSummaryPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/TournamentSummary'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    TournamentTable:
      type: object
      properties:
        game_id: {type: string}
        player_ids:
          type: array
          items: {type: string}
        ending:
          type: [string, 'null']
          description: Null until it is over. Only `finished` gives points. One of `finished`, `cancelled`, `voided`,
            `damaged`; more may be added.
          x-extensible-enum: [finished, cancelled, voided, damaged]
        places:
          type: array
          description: By `player_ids`, once finished. Null for a no-show.
          items:
            type: [integer, 'null']
        points:
          type: array
          description: By `player_ids`, once finished.
          items: {type: integer}
      required: [ending, game_id, places, player_ids, points]
    Turn:
      type: object
      properties:
        seat: {type: integer}
        turns_left: {type: integer, description: 'The turns that this seat owes, the current one included.'}
        under_attack: {type: boolean}
      required: [seat, turns_left, under_attack]
    TurnOpenedData:
      type: object
      properties:
        seat: {type: integer}
        turns_left: {type: integer}
        under_attack: {type: boolean}
        deadline_ms: {type: integer, format: int64}
      required: [deadline_ms, seat, turns_left, under_attack]
      description: '`turn_opened`, version 1. Opens a `turn` prompt: at the start of a turn, and again after each
        play.'
    Update:
      type: object
      properties:
        events:
          type: array
          items: {$ref: '#/components/schemas/Event'}
        view: {$ref: '#/components/schemas/View'}
        receipt: {$ref: '#/components/schemas/Receipt'}
      required: [events, receipt, view]
      description: The events after a cursor, and the view that they lead to.
      examples:
      - events:
        - seq: 7
          type: card_drawn
          v: 2
          at_ms: 1798166402150
          data: {seat: 0, prompt: 6, by: player, think_ms: null}
          secret:
            seen_by: [0]
            salt: 0442027aaf1fa95b7f86589578df43e4
            data: {card: tacocat}
          sealed: b0e9c12737f59436a994c3e8af10bc310a24bd3c492c31dc9aa11dc8e90f0a39
          hash: 495496bd88c6905fa0806b634a27d0c2c755a04936dd65e202239907726e5b26
        - seq: 8
          type: turn_opened
          v: 1
          at_ms: 1798166402150
          data: {seat: 1, turns_left: 1, under_attack: false, deadline_ms: 1798166462150}
          secret: null
          sealed: null
          hash: 1dd67a6fa0cbdaaab856f8e53890c87a0d175ffb033538d1dbb58fe35617f5b9
        view:
          id: 00b5e1c49f27d08a6c31
          version: 8
          status: playing
          visibility: private
          max_players: 2
          rules_version: 3
          options: {nope_ms: 5000, turn_ms: 60000, choice_ms: 20000, special_combos: true, early_close: true, deal: one_defuse,
            grace_ms: 0, ready_check: false}
          seed_commitment: 60bf07c488aad18fda339df07e4fbc47b4f00be71711936f18d04d352ad01890
          host: 0
          auto_start: true
          quick_match: false
          rated: false
          label: null
          tournament_id: null
          players:
          - {seat: 0, player_id: 7c19e04b5a2fd8836e10, name: Player one, bot: false, alive: true, away: false, cards: 9,
            place: null}
          - {seat: 1, player_id: d24a6f90c13be7754b82, name: Player two, bot: false, alive: true, away: false, cards: 8,
            place: null}
          draw_pile: 34
          discard_pile: []
          turn: {seat: 1, turns_left: 1, under_attack: false}
          prompt:
            id: 8
            kind: turn
            waiting_for: [1]
            since_ms: 1798166402150
            deadline_ms: 1798166462150
            play: null
          ready_check: null
          check_in: null
          winner: null
          voided: false
          server_time_ms: 1798166402150
          invite_code: RR4XCNAH
          you:
            seat: 0
            hand: [defuse, favor, hairy_potato_cat, rainbow_ralphing_cat, see_the_future, see_the_future, see_the_future,
              tacocat, tacocat]
            known_cards: []
            actions: []
          revealed: null
        receipt: {kind: ninelives-receipt/1, key_id: 139e3940e64b5491, game_id: 00b5e1c49f27d08a6c31, seq: 8, hash: 1dd67a6fa0cbdaaab856f8e53890c87a0d175ffb033538d1dbb58fe35617f5b9,
          signature: 7917be5ae075bff0e28672d754c7d22c9d76af0b926d1842e826552ab35af275ebd7dbcb877212db953e57df4d69680d889caba786e269cc56c344500b39050d}
    Verdict:
      type: object
      properties:
        sound: {type: boolean}
        chain:
          type: [string, 'null']
          description: Where the fault is. One of `game`, `annex`; more may be added.
          x-extensible-enum: [game, annex]
        seq:
          type: [integer, 'null']
          description: The first bad event.
        reason:
          type: [string, 'null']
        seeded_by:
          type: array
          description: The players who added a seed. Only a sealed one is a safeguard.
          items: {type: string}
        rules_version:
          type: [integer, 'null']
        sealed_by:
          type: array
          description: The players for whom the deal was beyond anyone's choosing.
          items: {type: string}
        sealed_seats:
          type: array
          description: Their seats.
          items: {type: integer}
        unsealed_seats:
          type: array
          description: The seats for which a fair deal is the operator's word.
          items: {type: integer}
        failed_checks: {type: integer, description: Ready checks that failed. Each was a chance to turn a deal down.}
        checks_missed_by:
          type: array
          description: The players who missed them, once for each miss.
          items: {type: string}
        missed_reveals:
          type: array
          description: Those of them who kept the seat and lost only that seed.
          items: {type: string}
        extensions:
          type: array
          description: The events that gave a prompt its time again after an outage.
          items: {type: integer}
        pauses:
          type: array
          description: The events that paused the game.
          items: {type: integer}
        authorship:
          type: array
          description: An item for each seat, once the cards are dealt.
          items: {$ref: '#/components/schemas/Authorship'}
        moves:
          type: array
          items: {$ref: '#/components/schemas/Move'}
        stale_concessions:
          type: array
          description: Signed concessions that were applied long after they were signed.
          items: {type: integer}
      required: [authorship, chain, extensions, missed_reveals, moves, pauses, reason, sealed_seats, seeded_by,
        seq, sound, stale_concessions, unsealed_seats]
      description: What the verifier finds when the server runs it on its own copy.
    View:
      type: object
      properties:
        id: {type: string}
        version: {type: integer, description: The `seq` of the last event.}
        status:
          type: string
          description: One of `lobby`, `playing`, `paused`, `finished`, `cancelled`; more may be added.
          x-extensible-enum: [lobby, playing, paused, finished, cancelled]
        visibility:
          type: string
          description: One of `private`, `public`; more may be added.
          x-extensible-enum: [private, public]
        max_players: {type: integer}
        rules_version: {type: integer, description: The rule set that the game is played under.}
        options: {$ref: '#/components/schemas/Options'}
        auto_start: {type: boolean, description: The game starts by itself when full.}
        quick_match: {type: boolean, description: Quick match opened the table.}
        rated: {type: boolean, description: The result moves its players' ratings.}
        label:
          type: [string, 'null']
          description: What its app filed it under.
        tournament_id:
          type: [string, 'null']
        winner:
          type: [integer, 'null']
          description: A seat.
        voided: {type: boolean, description: A ruling has voided the result.}
        server_time_ms: {type: integer, description: 'Count down against this, and not the device''s clock.', format: int64}
        invite_code:
          type: [string, 'null']
          description: Null for a spectator.
        seed_commitment: {type: string, description: 'SHA-256 of the server''s seed, which the record reveals.'}
        host:
          type: [integer, 'null']
          description: The first seat that is not a bot's. Null at a quick match, an app's table or a tournament's.
        players:
          type: array
          items: {$ref: '#/components/schemas/SeatView'}
        draw_pile: {type: integer, description: Its size.}
        discard_pile:
          type: array
          description: Oldest first.
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        turn:
          anyOf:
          - {$ref: '#/components/schemas/Turn'}
          - {type: 'null'}
        prompt:
          anyOf:
          - {$ref: '#/components/schemas/Prompt'}
          - {type: 'null'}
        ready_check:
          anyOf:
          - {$ref: '#/components/schemas/ReadyCheck'}
          - {type: 'null'}
        check_in:
          anyOf:
          - {$ref: '#/components/schemas/CheckIn'}
          - {type: 'null'}
        you:
          description: Null for a spectator.
          anyOf:
          - {$ref: '#/components/schemas/You'}
          - {type: 'null'}
        revealed:
          description: Only with `reveal=all`.
          anyOf:
          - {$ref: '#/components/schemas/Revealed'}
          - {type: 'null'}
      required: [auto_start, discard_pile, draw_pile, host, id, invite_code, max_players, options, players, prompt,
        revealed, seed_commitment, server_time_ms, status, turn, version, visibility, voided, winner, you]
      description: A game as one viewer may see it.
      examples:
      - id: 00b5e1c49f27d08a6c31
        version: 8
        status: playing
        visibility: private
        max_players: 2
        rules_version: 3
        options: {nope_ms: 5000, turn_ms: 60000, choice_ms: 20000, special_combos: true, early_close: true, deal: one_defuse,
          grace_ms: 0, ready_check: false}
        seed_commitment: 60bf07c488aad18fda339df07e4fbc47b4f00be71711936f18d04d352ad01890
        host: 0
        auto_start: true
        quick_match: false
        rated: false
        label: null
        tournament_id: null
        players:
        - {seat: 0, player_id: 7c19e04b5a2fd8836e10, name: Player one, bot: false, alive: true, away: false, cards: 9,
          place: null}
        - {seat: 1, player_id: d24a6f90c13be7754b82, name: Player two, bot: false, alive: true, away: false, cards: 8,
          place: null}
        draw_pile: 34
        discard_pile: []
        turn: {seat: 1, turns_left: 1, under_attack: false}
        prompt:
          id: 8
          kind: turn
          waiting_for: [1]
          since_ms: 1798166402150
          deadline_ms: 1798166462150
          play: null
        ready_check: null
        check_in: null
        winner: null
        voided: false
        server_time_ms: 1798166402150
        invite_code: RR4XCNAH
        you:
          seat: 0
          hand: [defuse, favor, hairy_potato_cat, rainbow_ralphing_cat, see_the_future, see_the_future, see_the_future,
            tacocat, tacocat]
          known_cards: []
          actions: []
        revealed: null
    Webhook:
      type: object
      properties:
        id: {type: string}
        url: {type: string}
        events:
          type: array
          items:
            type: string
            description: One of `seat.must_act`, `game.over`, `player.seated`, `seat.must_be_ready`, `game.started`,
              `rematch.offered`, `dispute.opened`, `dispute.ruled`, `tournament.player_entered`, `tournament.player_withdrew`,
              `tournament.round_opened`, `tournament.round_closed`, `tournament.corrected`, `tournament.finished`,
              `tournament.cancelled`, `tournament.changed`, `tournament.dispute`, `report.opened`; more may be added.
            x-extensible-enum: [seat.must_act, game.over, player.seated, seat.must_be_ready, game.started, rematch.offered,
              dispute.opened, dispute.ruled, tournament.player_entered, tournament.player_withdrew, tournament.round_opened,
              tournament.round_closed, tournament.corrected, tournament.finished, tournament.cancelled, tournament.changed,
              tournament.dispute, report.opened]
        created_ms: {type: integer, format: int64}
        prompt_kinds:
          type: [array, 'null']
          description: Null for all kinds.
          items:
            type: string
            description: One of `turn`, `nope`, `favor`, `place_kitten`; more may be added.
            x-extensible-enum: [turn, nope, favor, place_kitten]
        unanswered_after_ms:
          type: [integer, 'null']
          format: int64
        when_disconnected: {type: boolean}
        disabled_ms:
          type: [integer, 'null']
          description: When it was switched off. Null while it is on.
          format: int64
        disabled_reason:
          type: [string, 'null']
          description: '`gone`: its receiver answered 410. One of `gone`; more may be added.'
          x-extensible-enum: [gone]
      required: [created_ms, events, id, url]
    WebhookPage:
      type: object
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Webhook'}
        next_cursor:
          type: [string, 'null']
          description: Null on the last page. A page may be short, or even empty, and still have one.
      required: [items, next_cursor]
    WebhookPlayer:
      type: object
      properties:
        seat: {type: integer}
        player_id: {type: string}
        external_id:
          type: [string, 'null']
          description: The app's own id for this player. Null if the player has been erased.
        place:
          type: [integer, 'null']
          description: 1 for the winner. Null if they were still in a cancelled game.
      required: [external_id, player_id, seat]
    You:
      type: object
      properties:
        seat: {type: integer}
        hand:
          type: array
          description: Sorted by name.
          items:
            type: string
            description: One of `exploding_kitten`, `defuse`, `attack`, `skip`, `favor`, `shuffle`, `see_the_future`,
              `nope`, `tacocat`, `cattermelon`, `hairy_potato_cat`, `beard_cat`, `rainbow_ralphing_cat`; more may
              be added.
            x-extensible-enum: [exploding_kitten, defuse, attack, skip, favor, shuffle, see_the_future, nope, tacocat,
              cattermelon, hairy_potato_cat, beard_cat, rainbow_ralphing_cat]
        known_cards:
          type: array
          description: What this seat was shown of the draw pile and can still be sure of.
          items: {$ref: '#/components/schemas/KnownCard'}
        actions:
          type: array
          description: Everything that this seat may do now.
          items: {$ref: '#/components/schemas/Offer'}
      required: [actions, hand, known_cards, seat]
  responses:
    AlreadyRuled:
      description: '`already_ruled`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            already_ruled: {$ref: '#/components/examples/already_ruled'}
    Forbidden:
      description: '`forbidden`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            forbidden: {$ref: '#/components/examples/forbidden'}
    ForbiddenOrSuspended:
      description: '`forbidden`, `suspended`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            forbidden: {$ref: '#/components/examples/forbidden'}
            suspended: {$ref: '#/components/examples/suspended'}
    GameDamagedOrInternalError:
      description: '`game_damaged`, `internal_error`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            game_damaged: {$ref: '#/components/examples/game_damaged'}
            internal_error: {$ref: '#/components/examples/internal_error'}
    HistoryChanged:
      description: '`history_changed`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            history_changed: {$ref: '#/components/examples/history_changed'}
    HistoryChangedOrLimitReached:
      description: '`history_changed`, `limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            history_changed: {$ref: '#/components/examples/history_changed'}
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    InternalError:
      description: '`internal_error`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            internal_error: {$ref: '#/components/examples/internal_error'}
    InvalidRequest:
      description: '`invalid_request`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            invalid_request: {$ref: '#/components/examples/invalid_request'}
    InvalidRequestOrIllegalAction:
      description: '`invalid_request`, `illegal_action`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            invalid_request: {$ref: '#/components/examples/invalid_request'}
            illegal_action: {$ref: '#/components/examples/illegal_action'}
    LimitReached:
      description: '`limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    MalformedJsonOrMalformedRequest:
      description: '`malformed_json`, `malformed_request`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            malformed_json: {$ref: '#/components/examples/malformed_json'}
            malformed_request: {$ref: '#/components/examples/malformed_request'}
    MalformedRequest:
      description: '`malformed_request`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            malformed_request: {$ref: '#/components/examples/malformed_request'}
    NotFound:
      description: '`not_found`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_found: {$ref: '#/components/examples/not_found'}
    NotInLobby:
      description: '`not_in_lobby`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
    NotInLobbyOrAlreadySeededOrLimitReached:
      description: '`not_in_lobby`, `already_seeded`, `limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
            already_seeded: {$ref: '#/components/examples/already_seeded'}
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    NotInLobbyOrGameFullOrAlreadySeededOrLimitReached:
      description: '`not_in_lobby`, `game_full`, `already_seeded`, `limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
            game_full: {$ref: '#/components/examples/game_full'}
            already_seeded: {$ref: '#/components/examples/already_seeded'}
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    NotInLobbyOrGameFullOrLimitReached:
      description: '`not_in_lobby`, `game_full`, `limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
            game_full: {$ref: '#/components/examples/game_full'}
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    NotInLobbyOrLimitReached:
      description: '`not_in_lobby`, `limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    NotInLobbyOrNotEnoughPlayers:
      description: '`not_in_lobby`, `not_enough_players`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
            not_enough_players: {$ref: '#/components/examples/not_enough_players'}
    NotInLobbyOrNotEnoughPlayersOrLimitReached:
      description: '`not_in_lobby`, `not_enough_players`, `limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
            not_enough_players: {$ref: '#/components/examples/not_enough_players'}
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    NotInLobbyOrNotOver:
      description: '`not_in_lobby`, `not_over`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
            not_over: {$ref: '#/components/examples/not_over'}
    NotInLobbyOrNotOverOrGameFullOrAlreadySeededOrLimitReached:
      description: '`not_in_lobby`, `not_over`, `game_full`, `already_seeded`, `limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_in_lobby: {$ref: '#/components/examples/not_in_lobby'}
            not_over: {$ref: '#/components/examples/not_over'}
            game_full: {$ref: '#/components/examples/game_full'}
            already_seeded: {$ref: '#/components/examples/already_seeded'}
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    NotOver:
      description: '`not_over`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_over: {$ref: '#/components/examples/not_over'}
    NotOverOrAlreadyRuled:
      description: '`not_over`, `already_ruled`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_over: {$ref: '#/components/examples/not_over'}
            already_ruled: {$ref: '#/components/examples/already_ruled'}
    NotPlaying:
      description: '`not_playing`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_playing: {$ref: '#/components/examples/not_playing'}
    NotPlayingOrLimitReached:
      description: '`not_playing`, `limit_reached`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            not_playing: {$ref: '#/components/examples/not_playing'}
            limit_reached: {$ref: '#/components/examples/limit_reached'}
    RateLimited:
      description: '`rate_limited`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            rate_limited: {$ref: '#/components/examples/rate_limited'}
      headers:
        Retry-After:
          description: Seconds to wait.
          required: true
          schema: {type: integer}
    StalePromptOrAlreadySeeded:
      description: '`stale_prompt`, `already_seeded`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            stale_prompt: {$ref: '#/components/examples/stale_prompt'}
            already_seeded: {$ref: '#/components/examples/already_seeded'}
    Suspended:
      description: '`suspended`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            suspended: {$ref: '#/components/examples/suspended'}
    TooLarge:
      description: '`too_large`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            too_large: {$ref: '#/components/examples/too_large'}
    TooLateOrStalePromptOrNotPlaying:
      description: '`too_late`, `stale_prompt`, `not_playing`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            too_late: {$ref: '#/components/examples/too_late'}
            stale_prompt: {$ref: '#/components/examples/stale_prompt'}
            not_playing: {$ref: '#/components/examples/not_playing'}
    Unauthenticated:
      description: '`unauthenticated`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            unauthenticated: {$ref: '#/components/examples/unauthenticated'}
    Unavailable:
      description: '`unavailable`'
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
          examples:
            unavailable: {$ref: '#/components/examples/unavailable'}
      headers:
        Retry-After:
          description: Seconds to wait.
          required: true
          schema: {type: integer}
  securitySchemes:
    token: {type: http, scheme: bearer}
  examples:
    rate_limited:
      value:
        type: urn:ninelives:problem:rate_limited
        title: Too many requests
        status: 429
        detail: A limit was reached. See `Retry-After`.
        code: rate_limited
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    unauthenticated:
      value:
        type: urn:ninelives:problem:unauthenticated
        title: Not signed in
        status: 401
        detail: The token or ticket is missing, wrong, expired or revoked.
        code: unauthenticated
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    method_not_allowed:
      value:
        type: urn:ninelives:problem:method_not_allowed
        title: Method not allowed
        status: 405
        detail: See `Allow`.
        code: method_not_allowed
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    too_large:
      value:
        type: urn:ninelives:problem:too_large
        title: Body too large
        status: 413
        detail: The body is over 16 KiB.
        code: too_large
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    malformed_json:
      value:
        type: urn:ninelives:problem:malformed_json
        title: Malformed JSON
        status: 400
        detail: The body is not JSON.
        code: malformed_json
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    malformed_request:
      value:
        type: urn:ninelives:problem:malformed_request
        title: Malformed request
        status: 400
        detail: The request is not valid HTTP, or its body was cut short.
        code: malformed_request
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    invalid_request:
      value:
        type: urn:ninelives:problem:invalid_request
        title: Invalid request
        status: 422
        detail: '/max_players: Must be from 2 to 5.'
        code: invalid_request
        request_id: 9b1f03c6e47a25d8
        errors:
        - {pointer: /max_players, detail: Must be from 2 to 5.}
        late_by_ms: null
        update: null
        annex_receipt: null
    not_found:
      value:
        type: urn:ninelives:problem:not_found
        title: Not found
        status: 404
        detail: There is no such thing, or it is private.
        code: not_found
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    forbidden:
      value:
        type: urn:ninelives:problem:forbidden
        title: Forbidden
        status: 403
        detail: The caller may not do this, or not yet.
        code: forbidden
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    suspended:
      value:
        type: urn:ninelives:problem:suspended
        title: Suspended
        status: 403
        detail: The player is suspended. `detail` says until when, and why.
        code: suspended
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    too_late:
      value:
        type: urn:ninelives:problem:too_late
        title: Too late
        status: 409
        detail: This arrived 420 ms after the deadline.
        code: too_late
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: 420
        update: null
        annex_receipt: null
    stale_prompt:
      value:
        type: urn:ninelives:problem:stale_prompt
        title: Stale prompt
        status: 409
        detail: The prompt is not open, or this seat has answered it differently.
        code: stale_prompt
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    history_changed:
      value:
        type: urn:ninelives:problem:history_changed
        title: History changed
        status: 409
        detail: The log does not hold the cursor's event. Fetch the game afresh.
        code: history_changed
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    not_in_lobby:
      value:
        type: urn:ninelives:problem:not_in_lobby
        title: Not in the lobby
        status: 409
        detail: The game has started or was cancelled.
        code: not_in_lobby
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    not_playing:
      value:
        type: urn:ninelives:problem:not_playing
        title: Not playing
        status: 409
        detail: The game is in its lobby, paused or over; or a player who is out concedes.
        code: not_playing
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    not_over:
      value:
        type: urn:ninelives:problem:not_over
        title: Not over
        status: 409
        detail: This needs a game that has been played to its end.
        code: not_over
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    game_full:
      value:
        type: urn:ninelives:problem:game_full
        title: Game full
        status: 409
        detail: Every seat is taken.
        code: game_full
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    not_enough_players:
      value:
        type: urn:ninelives:problem:not_enough_players
        title: Not enough players
        status: 409
        detail: A game needs two.
        code: not_enough_players
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    already_seeded:
      value:
        type: urn:ninelives:problem:already_seeded
        title: Already seeded
        status: 409
        detail: The player has added a different seed.
        code: already_seeded
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    already_ruled:
      value:
        type: urn:ninelives:problem:already_ruled
        title: Already ruled
        status: 409
        detail: The dispute has a different ruling.
        code: already_ruled
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    limit_reached:
      value:
        type: urn:ninelives:problem:limit_reached
        title: Limit reached
        status: 409
        detail: A bound that waiting does not lift. `detail` names it.
        code: limit_reached
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    illegal_action:
      value:
        type: urn:ninelives:problem:illegal_action
        title: Illegal action
        status: 422
        detail: You hold no Nope.
        code: illegal_action
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    game_damaged:
      value:
        type: urn:ninelives:problem:game_damaged
        title: Game damaged
        status: 500
        detail: The stored game fails its own checks, and is not served.
        code: game_damaged
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    internal_error:
      value:
        type: urn:ninelives:problem:internal_error
        title: Internal error
        status: 500
        detail: A fault in the server. Report the `request_id`.
        code: internal_error
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
    unavailable:
      value:
        type: urn:ninelives:problem:unavailable
        title: Unavailable
        status: 503
        detail: The service is overloaded, or its store is away, full or being upgraded. The outcome is unknown.
          Send it again unchanged.
        code: unavailable
        request_id: 9b1f03c6e47a25d8
        errors: []
        late_by_ms: null
        update: null
        annex_receipt: null
webhooks:
  seat.must_act:
    post:
      operationId: receive_seat_must_act
      summary: A prompt waits for one of the app's players, or its clock has started again.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SeatMustActMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  game.over:
    post:
      operationId: receive_game_over
      summary: One of the app's games has finished or been cancelled.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GameOverMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  player.seated:
    post:
      operationId: receive_player_seated
      summary: One of the app's players has taken a seat, or been given one.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PlayerSeatedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  seat.must_be_ready:
    post:
      operationId: receive_seat_must_be_ready
      summary: A ready check or a check-in waits for one of the app's players, or its clock has started again.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SeatMustBeReadyMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  game.started:
    post:
      operationId: receive_game_started
      summary: One of the app's games has been dealt.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GameStartedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  rematch.offered:
    post:
      operationId: receive_rematch_offered
      summary: One of the app's players is offered a rematch.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RematchOfferedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  dispute.opened:
    post:
      operationId: receive_dispute_opened
      summary: A player or a referee has opened a dispute. If the game was running, this comes when it is over.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/DisputeOpenedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  dispute.ruled:
    post:
      operationId: receive_dispute_ruled
      summary: Staff have ruled on a dispute. If the game was running, this comes when it is over.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/DisputeRuledMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.player_entered:
    post:
      operationId: receive_tournament_player_entered
      summary: A player has entered one of the app's tournaments.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentPlayerEnteredMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.player_withdrew:
    post:
      operationId: receive_tournament_player_withdrew
      summary: A player has left a tournament, or been removed from it.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentPlayerWithdrewMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.round_opened:
    post:
      operationId: receive_tournament_round_opened
      summary: A round's tables wait for their players to check in.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentRoundOpenedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.round_closed:
    post:
      operationId: receive_tournament_round_closed
      summary: Every table of a round has ended.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentRoundClosedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.corrected:
    post:
      operationId: receive_tournament_corrected
      summary: A game of a tournament was voided, and its standings have changed.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentCorrectedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.finished:
    post:
      operationId: receive_tournament_finished
      summary: A tournament has had its last round.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentFinishedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.cancelled:
    post:
      operationId: receive_tournament_cancelled
      summary: A tournament was cancelled.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentCancelledMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.changed:
    post:
      operationId: receive_tournament_changed
      summary: A tournament's name or starting time was corrected.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentChangedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  tournament.dispute:
    post:
      operationId: receive_tournament_dispute
      summary: A dispute was opened in a tournament that the app organises. It comes at once, even during play.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TournamentDisputeMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
  report.opened:
    post:
      operationId: receive_report_opened
      summary: One of the app's players has reported another.
      description: Sent at least once, in no promised order, and signed as Standard Webhooks says.
      tags: [webhooks]
      security: []
      parameters:
      - in: header
        name: webhook-id
        description: The same on every attempt at one message.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-timestamp
        description: The time of this attempt, in seconds.
        required: true
        schema: {type: string}
      - in: header
        name: webhook-signature
        description: Made with the webhook's secret.
        required: true
        schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReportOpenedMessage'}
      responses:
        '204': {description: Any 2xx acknowledges the message.}
