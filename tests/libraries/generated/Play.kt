// Plays both seats with the generated models until it has sent every kind of action, and prints each kind.

import com.google.gson.Gson
import java.net.URI
import java.net.http.HttpClient
import java.net.http.HttpRequest
import java.net.http.HttpResponse
import kotlin.reflect.full.memberProperties
import org.openapitools.client.models.*

val gson = Gson()
val http: HttpClient = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()
val sent = mutableSetOf<String>()

/** Gson puts a null anywhere. Moshi and kotlinx.serialization throw unless the model allows it, as this does. */
fun checkNulls(value: Any?) {
    if (value is List<*>) value.forEach(::checkNulls)
    if (value == null || !value::class.isData) return
    for (property in value::class.memberProperties) {
        val held = property.getter.call(value)
        check(held != null || property.returnType.isMarkedNullable) { "$property is null" }
        checkNulls(held)
    }
}

class Caller(val url: String, val token: String? = null) {
    inline fun <reified T> call(path: String, body: Any? = null): T {
        val request = HttpRequest.newBuilder(URI(url + path))
        if (token != null) request.header("Authorization", "Bearer $token")
        if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(gson.toJson(body)))
        val response = http.send(request.build(), HttpResponse.BodyHandlers.ofString())
        check(response.statusCode() < 300) { response.body() }
        return gson.fromJson(response.body(), T::class.java).also(::checkNulls)
    }
}

fun kindOf(offer: Offer): String {
    val cards = offer.body.cards ?: return offer.body.type
    return if (cards.size == 1 && offer.choose.target != null) "favor" else "play${cards.size}"
}

fun move(player: Caller, path: String): View {
    val offers = player.call<View>(path).you!!.actions
    // Hands have to grow for a triple.
    val offer = offers.filter { kindOf(it) !in sent }.randomOrNull()
        ?: offers.filter { it.body.type != "play" && (0..3).random() > 0 }.randomOrNull()
        ?: offers.random()
    val (body, choose) = offer
    val action = Action(
        type = body.type,
        prompt = body.prompt,
        cards = body.cards,
        target = choose.target?.random(),
        named = choose.named?.random(),
        card = choose.card?.random(),
        position = choose.position?.random(),
    )
    return player.call<Update>("$path/actions", action).view.also { sent += kindOf(offer) }
}

fun main(arguments: Array<String>) {
    val (url, kinds) = arguments
    val players = listOf("Zoë", "Mina").map { Caller(url, Caller(url).call<NewPlayer>("/v1/players", PlayerName(it)).token) }
    fun deal(): View {
        val view = players[0].call<Update>("/v1/games", NewGame(options = OptionsInput())).view
        players[1].call<Update>("/v1/games/${view.id}/join", Invitation(inviteCode = view.inviteCode))
        return players[0].call<Update>("/v1/games/${view.id}/start", Start()).view
    }

    players[0].call<Update>("/v1/games/${deal().id}/concede", Concession())
    sent += "concede"
    for (game in 1..50) {
        var view = deal()
        val path = "/v1/games/${view.id}"
        while (view.status == "playing") view = move(players[view.prompt!!.waitingFor.first()], path)
        val ending = players[0].call<Record>("$path/record").events.last { it.type == "game_finished" }
        check(gson.fromJson(gson.toJsonTree(ending.data), GameFinishedData::class.java).winner == view.winner)
        check(players[0].call<Verdict>("$path/verdict").sound)
        if (sent.size == kinds.toInt()) break
    }
    println(sent.joinToString(" "))
}
