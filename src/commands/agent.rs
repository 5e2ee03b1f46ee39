//! `tokenglass agent`

use std::net::SocketAddr;

use anyhow::{Context, Result, ensure};
use axum::extract::Path;
use axum::response::Redirect;
use axum::routing::get;
use tokenglass_agent::{Service, Settings};
use tokenglass_client::Endpoint;
use tokenglass_export::Collector;
use tokenglass_server::{only_for_this_machine, page_or_file};

use crate::token::bearer;
use crate::{assets, listeners, voice_page};

#[derive(clap::Args)]
#[command(after_help = "Each service's key comes from its own variable: TOKENGLASS_ASR_KEY, \
    TOKENGLASS_LLM_KEY, TOKENGLASS_TTS_KEY and TOKENGLASS_RETRIEVAL_KEY.\n\
    To try the agent on simulated services, with no key, run `tokenglass demo`.")]
pub struct Options {
    /// The base URL of speech-to-text, such as https://api.openai.com/v1
    #[arg(long, value_name = "URL")]
    asr: Endpoint,

    /// The speech-to-text model, such as whisper-1
    #[arg(long, value_name = "NAME")]
    asr_model: String,

    /// The base URL of chat
    #[arg(long, value_name = "URL")]
    llm: Endpoint,

    /// The chat model
    #[arg(long, value_name = "NAME")]
    llm_model: String,

    /// The base URL of text-to-speech
    #[arg(long, value_name = "URL")]
    tts: Endpoint,

    /// The text-to-speech model, such as tts-1
    #[arg(long, value_name = "NAME")]
    tts_model: String,

    /// The voice that it speaks in
    #[arg(long, value_name = "NAME", default_value = "alloy")]
    voice: String,

    /// A vector store to search before each answer, such as https://api.openai.com/v1/vector_stores/ID
    #[arg(long, value_name = "URL")]
    retrieval: Option<Endpoint>,

    /// The system prompt
    #[arg(long, value_name = "TEXT", default_value = voice_page::SYSTEM_PROMPT,
          value_parser = clap::builder::NonEmptyStringValueParser::new())]
    system: String,

    /// The remedies that the page starts with
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "all",
          value_parser = ["all", "none", "endpointer", "early-start", "stable-prompt", "chunker"])]
    remedies: Vec<String>,

    /// The collector, for the agent's spans and the page's beacons
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:4318")]
    collector: Endpoint,

    /// An ingest token, where the collector has tokens
    #[arg(long, env = "TOKENGLASS_TOKEN", hide_env_values = true)]
    token: Option<String>,

    /// The app that the turns belong to
    #[arg(long, value_name = "NAME", default_value = "voice-agent")]
    app: String,

    /// The loopback address to listen on
    #[arg(long, value_name = "ADDR", value_parser = listeners::parse_address,
          default_value = "127.0.0.1:4330")]
    listen: SocketAddr,
}

pub async fn run(options: Options) -> Result<()> {
    ensure!(
        options.listen.ip().is_loopback(),
        "the agent has no login and spends your keys, so --listen must be a loopback address"
    );
    let store = |endpoint| service(endpoint, String::new(), "TOKENGLASS_RETRIEVAL_KEY");
    let authorization = options.token.as_deref().map(bearer).transpose()?;
    let settings = Settings {
        asr: service(options.asr, options.asr_model, "TOKENGLASS_ASR_KEY")?,
        retrieval: options.retrieval.map(store).transpose()?,
        llm: service(options.llm, options.llm_model, "TOKENGLASS_LLM_KEY")?,
        tts: service(options.tts, options.tts_model, "TOKENGLASS_TTS_KEY")?,
        voice: options.voice,
        system_prompt: options.system,
        collector: Collector { endpoint: options.collector.clone(), authorization },
        app: options.app,
        is_simulated: false,
    };
    let file = async |Path(name): Path<String>| {
        page_or_file(assets::find, "demo", &format!("assets/{name}"))
    };
    let page = format!("{}?remedies={}", voice_page::PATH, options.remedies.join(","));
    let routes = voice_page::routes(settings, Some(&options.collector))?
        .route("/", get(Redirect::temporary(&page)))
        .route("/demo/assets/{name}", get(file));

    let listener = listeners::bind(options.listen)?;
    let (address, stop) = (listener.local_addr()?, listeners::stop_signal()?);
    println!(
        "Talk here   http://{address}/\nCollector   {}\nListening   {address}",
        options.collector
    );
    tokenglass_server::serve(vec![listener], only_for_this_machine(routes), stop).await;
    Ok(())
}

fn service(endpoint: Endpoint, model: String, key_variable: &'static str) -> Result<Service> {
    let key = std::env::var(key_variable).ok().filter(|key| !key.trim().is_empty());
    let authorization = key.as_deref().map(bearer).transpose().context(key_variable)?;
    Ok(Service { endpoint, model, authorization })
}
