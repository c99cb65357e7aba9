// Plays both seats with the generated client until it has sent every kind of action, and prints each kind.

import 'dart:io';
import 'dart:math';

import 'package:openapi/api.dart';

final random = Random();
final sent = <String>{};

T? anyOf<T>(List<T> values) => values.isEmpty ? null : values[random.nextInt(values.length)];

String kindOf(Offer offer) {
  final cards = offer.body.cards ?? [];
  return cards.isEmpty ? offer.body.type : cards.length == 1 && offer.choose.target.isNotEmpty ? 'favor' : 'play${cards.length}';
}

Future<void> move(PlayApi play, String id) async {
  final offers = (await play.getView(id))!.you!.actions;
  // Hands have to grow for a triple.
  final offer = anyOf(offers.where((each) => !sent.contains(kindOf(each))).toList()) ??
      (random.nextInt(4) > 0 ? anyOf(offers.where((each) => each.body.type != 'play').toList()) : null) ??
      anyOf(offers)!;
  final body = offer.body, choose = offer.choose;
  final action = Action(
    type: body.type,
    prompt: body.prompt,
    cards: body.cards,
    target: anyOf(choose.target),
    named: anyOf(choose.named),
    card: anyOf(choose.card),
    position: anyOf(choose.position),
  );
  await play.act(id, action);
  sent.add(kindOf(offer));
}

Future<void> main(List<String> arguments) async {
  final url = arguments[0], kinds = int.parse(arguments[1]);
  final players = <ApiClient>[];
  for (final name in ['Zoë', 'Mina']) {
    final player = await PlayersApi(ApiClient(basePath: url)).signUp(PlayerName(name: name));
    players.add(ApiClient(basePath: url, authentication: HttpBearerAuth()..accessToken = player!.token));
  }
  Future<View> deal() async {
    final view = (await LobbiesApi(players[0]).createGame(newGame: NewGame(options: OptionsInput())))!.view;
    await LobbiesApi(players[1]).joinGame(view.id, invitation: Invitation(inviteCode: view.inviteCode));
    return (await LobbiesApi(players[0]).startGame(view.id, start: Start()))!.view;
  }

  await PlayApi(players[0]).concede((await deal()).id, concession: Concession());
  sent.add('concede');
  for (var games = 0; sent.length < kinds && games < 50; games++) {
    var view = await deal();
    while (view.status == 'playing') {
      await move(PlayApi(players[view.prompt!.waitingFor.first]), view.id);
      view = (await PlayApi(players[0]).getEvents(view.id, after: view.version))!.view;
    }
    final record = (await AuditApi(players[0]).getRecord(view.id))!;
    // Printing reads every value, nulls included.
    assert(record.toString().contains('seed_hash: null'));
    final ending = record.events.lastWhere((each) => each.type == 'game_finished');
    assert(GameFinishedData.fromJson(ending.data)!.winner == view.winner);
    assert((await AuditApi(players[0]).getVerdict(view.id))!.sound);
  }
  assert((await CatalogueApi(players[0]).getCatalogue()).toString().contains('defuse'));
  print(sent.join(' '));
  exit(0);
}
